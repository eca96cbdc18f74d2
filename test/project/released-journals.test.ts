import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dueSteps } from '../../src/app/due-steps';
import { JournalReader } from '../../src/platform/store/journal-reader';
import { statusReport } from '../../src/reports/status-report';
import { assertSameAsReleased, readReleased, RELEASED } from '../support/released';
import { scratchFolder } from '../support/scratch';

const names = readdirSync(join(RELEASED, 'journals'));
const read = (name) => readReleased(`journals/${name}`, '/scratch');
const asJson = (value) => JSON.parse(JSON.stringify(value));

describe('a journal that 0.1.0 wrote', () => {
  for (const name of names) {
    it(`replays with the same due steps and status: ${name.replace('.json.gz', '')}`, () => {
      const { lines, checkpoints } = read(name);
      const folder = scratchFolder({ 'journal.jsonl': lines.map((line) => `${JSON.stringify(line)}\n`).join('') });
      const reader = new JournalReader(join(folder, 'journal.jsonl'), 1);
      let steps;
      for (const { seq, at, type } of lines.slice(1)) {
        if (seq > 1) reader.readNew(1);
        // There is a checkpoint wherever the due steps changed, and one at the end.
        steps = checkpoints[seq]?.steps?.map(withPresentKind) ?? steps;
        const { mission } = reader;
        const status = checkpoints[seq]?.status;
        const today = { steps: dueSteps(mission, Date.parse(at)), status: status && statusReport(mission, null) };
        assertSameAsReleased(asJson(today), asJson({ steps, status }), `after event ${seq}, ${type}`);
      }
    });
  }

  it('is stored for every type of event', () => {
    const stored = new Set(names.flatMap((name) => read(name).lines.map(({ type }) => type)));
    const types = Object.keys(JSON.parse(readFileSync(join(RELEASED, 'schemas/mission.json'), 'utf8')));
    assert.deepEqual(
      types.filter((type) => !stored.has(type)),
      [],
    );
  });
});

/** Steps are not stored in a journal, so a kind can be renamed. The fixtures have the released names. */
function withPresentKind(step) {
  return step.kind === 'examine' ? { ...step, kind: 'check_context' } : step;
}
