import assert from 'node:assert/strict';
import { compareRuns } from '../model/compare-runs';
import { filesToFollow, withSameTests } from '../model/some-tests';
import { isTestPath } from '../model/split/test-paths';

const splitOf = (changed, deleted = []) => ({ changed, deleted, tests: changed.filter(isTestPath), configuration: [] });

/** Each test is `file title`, with `!` before it if it failed. */
function runOf(tests, more = {}) {
  const results = tests.map((test) => {
    const [file, title] = test.replace('!', '').split(' ');
    return { name: `${file} > ${title}`, file, outcome: test.startsWith('!') ? 'failed' : 'passed' };
  });
  return { exitCode: Number(tests.some((test) => test.startsWith('!'))), output: '', tests: results, ...more };
}

describe('running only the affected tests', () => {
  it('follows source and test files, and ignores prose', () => {
    const files = ['src/a.ts', 'src/a.test.tsx', 'cmd/config.go', 'cmd/a_test.go'];
    assert.deepEqual(filesToFollow(splitOf([...files, 'README.md'])), files);
  });

  it('gives up if anything changed that an import may not lead to', () => {
    const others = [
      'package.json',
      'go.mod',
      'vite.config.ts',
      '.babelrc.js',
      'src/a.css',
      'src/a.py',
      'test/helper.js',
    ];
    for (const other of [...others, 'src/setupTests.ts', 'test/fixtures/a.md'])
      assert.equal(filesToFollow(splitOf(['src/a.ts', 'src/a.test.ts', other])), undefined, other);
    assert.equal(filesToFollow(splitOf(['test/helper.js'])), undefined);
    assert.equal(filesToFollow(splitOf(['src/a.ts'], ['src/a.ts'])), undefined);
  });

  it('counts as lost only the tests of files that ran or changed', () => {
    const baseline = runOf(['a one', 'a two', 'b three', '!c four', 'd five']);
    const compare = (final, changed) => compareRuns('test', withSameTests({ baseline, final }, splitOf(changed)));
    const lost = (...args) => compare(...args).dropped.map(({ name }) => name);
    assert.deepEqual(lost(runOf(['a one', 'a two'], { isSelection: true }), []), []);
    assert.deepEqual(lost(runOf(['a one'], { isSelection: true }), ['d']), ['a > two', 'd > five']);
    assert.deepEqual(lost(runOf(['a one', 'a two']), []), ['b > three', 'c > four', 'd > five']);
  });
});
