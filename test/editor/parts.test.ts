import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { currentLine } from '../../src/features/review/vscode/comment-line';
import { changedLines } from '../../src/features/scope/vscode/changed-lines';
import { copyCli } from '../../src/hosts/client/cli-copy';
import { BackOff } from '../../src/hosts/vscode/mission/crash';
import { plain } from '../../src/hosts/vscode/ui/plain-text';
import { scratchFolder } from '../support/scratch';

describe('the wait before a crashed runner is restarted', () => {
  it('grows, ends, and begins anew after progress', () => {
    const mission = { id: 'a', slices: [{}], validation: { history: [] }, patrol: { watches: { development: {} } } };
    const backOff = new BackOff();
    const waits = (count) => Array.from({ length: count }, () => backOff.next(mission));
    assert.deepEqual(waits(7), [2, 10, 30, 90, undefined, 2, 10]);
    mission.patrol.watches.development.progressAt = '2026-01-01T00:00:00Z';
    assert.deepEqual(waits(2), [2, 10]);
  });
});

describe("a model's words in the editor", () => {
  it('form no link and no icon, even around control characters', () => {
    for (const text of ['[a](command:b)', '$(bug)', '[a]\x07(command:b)', '$\u202e(bug)']) {
      assert.doesNotMatch(plain(text), /\]\(|\$\(/);
    }
    assert.equal(plain('two\r\nlines (of text)'), 'two lines (of text)');
  });
});

describe('the lines that are highlighted', () => {
  const cases = [
    ['nothing for other line endings', 'a\nb\n', 'a\r\nb', []],
    ['each change by itself', 'a\nb\nc\nd\n', 'A\nb\nC\nC2\nd\n', ['0-0', '2-3']],
    ['the line after a deletion', 'a\nb\nc\n', 'a\nc\n', ['1-1']],
    ['the last line for a deletion at the end', 'a\nb\nc\n', 'a\n', ['0-0']],
    ['all of a new file', '', 'a\nb\n', ['0-1']],
    ['the top of an emptied file', 'a\n', '', ['0-0']],
  ];
  for (const [what, before, after, expected] of cases) {
    it(`are ${what}`, () => {
      assert.deepEqual(
        changedLines(before, after).map(({ first, last }) => `${first}-${last}`),
        expected,
      );
    });
  }
});

describe("a comment's line", () => {
  it("follows its code through the owner's edits, and stays within the file", () => {
    assert.equal(currentLine('x\nnew\nnew\nnew\nx\n', { line: 4, code: 'x' }), 5);
    assert.equal(currentLine('a\nreworded\nc', { line: 2, code: 'b' }), 2);
    assert.equal(currentLine('a', { line: 9, code: 'gone' }), 1);
  });
});

describe("the runner's copy of the CLI", () => {
  it('outlasts an update, is mended when damaged, and is cleared away after months without use', async () => {
    const [bundle, storage] = [
      join(scratchFolder({ 'cli.js': 'first', 'browser.js': 'driver' }), 'cli.js'),
      scratchFolder(),
    ];
    const first = await copyCli(bundle, '1.0.0', storage);
    writeFileSync(bundle, 'second');
    const second = await copyCli(bundle, '1.0.0', storage);
    assert.deepEqual([readFileSync(first, 'utf8'), readFileSync(second, 'utf8')], ['first', 'second']);
    assert.equal(readFileSync(join(dirname(first), 'browser.js'), 'utf8'), 'driver');

    rmSync(second);
    utimesSync(dirname(first), 0, 0);
    assert.equal(await copyCli(bundle, '1.0.0', storage), second);
    assert.deepEqual([existsSync(first), existsSync(second)], [false, true]);
  });
});
