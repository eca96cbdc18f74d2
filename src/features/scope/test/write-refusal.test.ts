import assert from 'node:assert/strict';
import { writeRefusalNotice } from '../model/shell/write-refusal';

describe('a write that the sandbox refused', () => {
  for (const [output, isRefusal] of [
    ["touch: cannot touch '/opt/a': Read-only file system", true],
    ["Error: EROFS: read-only file system, mkdir '/home/a/.tool'", true],
    ['building\ntouch: /Users/a/sdk/b: Operation not permitted\n', true],
    ["Error: EPERM: operation not permitted, open '/Users/a/.tool/b'", true],
    ["PermissionError: [Errno 1] Operation not permitted: '/opt/homebrew/lib'", true],
    ['error: could not lock config file .git/config: Operation not permitted', true],
    ['/bin/bash: line 1: kill: (1) - Operation not permitted', false],
    ["chown: changing ownership of 'a/b': Operation not permitted", false],
    ['ok 3 - reports EPERM', false],
    ['cat: /etc/shadow: Permission denied', false],
  ] as const) {
    it(`is ${isRefusal ? '' : 'not '}seen in ${JSON.stringify(output)}`, () => {
      assert.equal(/--allow-write or allowWrite/.test(writeRefusalNotice(output).join()), isRefusal);
    });
  }
});
