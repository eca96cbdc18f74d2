import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dueSteps } from '../../src/app/due-steps';
import { isAdded, isWaiting } from '../../src/core/queue';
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
        // 0.1.0 proposed a plan that was given whole at once. Now it is rehearsed first.
        if (steps.some(({ event }) => event?.type === 'plan_proposed')) steps = [{ kind: 'rehearse' }];
        if (isPastPlannedWork(mission) && steps.some((step) => isFirstReview(mission, step))) {
          assert.ok(!today.steps.some((step) => isFirstReview(mission, step)), `after event ${seq}, ${type}`);
          continue;
        }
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

function isPastPlannedWork(mission) {
  return !mission.features.some((each) => isWaiting(mission, each) && !isAdded(mission, each.id));
}

/**
 * 0.1.0 had the first slice reviewed, by the owner and by Acceptance, even if no planned feature was left to follow its
 * pattern. That rule has changed, so these steps are no longer due then.
 */
function isFirstReview({ review: { calibration }, slices }, { kind, event, slice }) {
  if (kind === 'inspect') return slice === slices.at(-1).id && (!calibration || calibration.slices[0] === slice);
  return !calibration && event?.type === 'review_requested';
}
