import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readReleased, RELEASED } from '../../../test/support/released';
import { scratchFolder } from '../../../test/support/scratch';
import { inline, prose, unescaped } from '../../lib/write-markdown';
import { JournalReader } from '../../platform/store/journal-reader';
import { reportBody, reportPage } from '../report/page';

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

  it('drops its escapes for a terminal, but not a backslash in code', () => {
    const words = 'a[0] * <b> C:\\dir matches `\\.\\*`';
    assert.equal(unescaped(inline(words)), words);
  });
});
