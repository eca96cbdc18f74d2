import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { advance, journal, NO_TEST_CHANGES } from '../../../test/support/played-journal';
import { readReleased, RELEASED } from '../../../test/support/released';
import { scratchFolder } from '../../../test/support/scratch';
import { inline, prose, unescaped } from '../../lib/write-markdown';
import { JournalReader } from '../../platform/store/journal-reader';
import { reportBody, reportPage } from '../report/page';
import { leftItems, reviewItems } from '../report/reviewer-notes';

function released(name) {
  const { lines } = readReleased(`journals/${name}`, '/scratch');
  const folder = scratchFolder({ 'journal.jsonl': lines.map((line) => `${JSON.stringify(line)}\n`).join('') });
  const reader = new JournalReader(join(folder, 'journal.jsonl'));
  reader.readNew();
  return reader.mission;
}

describe('the report', () => {
  it('claims no experiment for a mission that 0.1.0 finished', () => {
    const done = readdirSync(join(RELEASED, 'journals'))
      .map(released)
      .filter(({ proof }) => proof);
    assert.ok(done.length > 0);
    for (const mission of done) {
      assert.match(reportBody(mission), /^# .*\n\n\*\*Done\.\*\* /);
      assert.doesNotMatch(reportPage(mission), /red-green|\(kept\)|clean checkout|old code|proof\.json|undefined/);
    }
  });

  it("keeps the paragraphs, lists and code of Development's words, and nothing else that Markdown would render", () => {
    const words = 'Wrapped\ntext:\n* one\n  item\n* </details>\n\n# Done\n\n```js\nif (a) {\n\n}\n```\n[a](b)';
    assert.equal(
      prose(words),
      'Wrapped text:\n- one item\n- \\</details>\n\n\\# Done\n\n```\nif (a) {\n\n}\n```\n\n\\[a\\](b)',
    );
  });

  it('escapes a leading dash that would begin a list or a rule, and not that of an option', () => {
    assert.deepEqual(
      ['--lines works', '- a', '---'].map((text) => inline(text)),
      ['--lines works', '\\- a', '\\---'],
    );
  });

  it('drops its escapes for a terminal, but not a backslash in code', () => {
    const words = 'a[0] * <b> C:\\dir matches `\\.\\*`';
    assert.equal(unescaped(inline(words)), words);
  });

  it('lists a fault that two reviews noticed once, and no test file that only gained tests', () => {
    const played = journal({ provisional: true });
    const { mission, record } = played;
    while (!mission.proof) advance(played);
    const noticed = (slice, ...texts) =>
      record({
        type: 'slice_inspected',
        slice,
        findings: texts.map((text) => ({ kind: 'defect', path: 'a.ts', line: 13, text, evidence: [], backlog: true })),
      });
    noticed(
      'S1',
      'Storage is read once at mount and each change writes the whole state, with no `storage` listener. With two tabs open, an expense added in tab A is silently erased by the next change in tab B.',
    );
    noticed(
      'S2',
      "Two open tabs overwrite each other's data: with two mounted apps, adding Tab0 in one and Tab1 in the other leaves only Tab1 stored. Reload the state on the `storage` event.",
      'A damaged value throws, and the page stays blank.',
    );
    assert.match(leftItems(mission), /^- .*Storage is read once.*\n- .*A damaged value.*$/);

    const tests = { ...NO_TEST_CHANGES, editedTestFiles: ['a_test.py', 'b_test.py'], extendedTestFiles: ['a_test.py'] };
    mission.validation.history.at(-1).experiments.tests = tests;
    assert.match(reviewItems(mission), /edited or removed: `b_test.py`\./);
  });
});
