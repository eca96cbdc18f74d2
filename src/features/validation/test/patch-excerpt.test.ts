import assert from 'node:assert/strict';
import { excerptOf } from '../model/patch-excerpt';

describe("a file's diff in a question", () => {
  const added = Array.from({ length: 200 }, (_, at) => `+line ${at + 10}`);
  const patch = ['diff --git a/a b/a', '--- a/a', '+++ b/a', '@@ -10 +10,200 @@', '-old', ...added, ''].join('\n');

  it('is the surroundings of the line in question', () => {
    assert.deepEqual(excerptOf(patch, 150).split('\n').slice(2, -1), added.slice(135, 146));
  });

  it('is otherwise its start, and says how much is left out', () => {
    assert.match(excerptOf(patch), /^--- a\/a\n[^]*\n-old\n[^]*\n\[82 more lines in this file's diff\]$/);
  });
});
