import type { Event, EventOf } from '../../../core/events';
import { failureKey } from '../../../core/evidence';
import { assertDefined, type Mission } from '../../../core/mission';
import type { Feature } from '../../../core/plan';
import { isAdded, isWaiting, reopen } from '../../../core/queue';
import type { RaisedFinding } from '../../../core/raised-finding';
import { describeFailure } from '../../../core/validation';

/** The fold of what only a person can decide about the proof. */
export function applyRulings(mission: Mission, event: Event): void {
  const { seq, at } = event;
  const rule = (text: string): void => void mission.instructions.push({ seq, at, kind: 'ruling', text });
  const { question } = mission;
  switch (event.type) {
    case 'assertion_waived':
      mission.validation.waivers.set(event.id, event.reason);
      rule(`${event.id} is waived: ${event.reason}`);
      return lookAgain(mission);
    case 'tests_excluded':
      mission.validation.excluded.names.push(...event.names);
      for (const fault of event.faults) mission.validation.excluded.faults.add(fault);
      rule(`These tests failed before the mission, and may go on failing: ${event.names.join('; ')}`);
      return lookAgain(mission);
    case 'plan_amended':
      amend(mission, event);
      mission.notes.amendment = undefined;
      rule('The plan is amended. Your next assignment follows it.');
      return lookAgain(mission);
    case 'amendment_offered': {
      const { files, changes, problems, digest } = event;
      mission.notes.amendment = { seq, files, changes, problems, digest };
      return;
    }
    case 'amendment_declined':
    case 'amendment_withdrawn':
      if (mission.notes.amendment && event.type === 'amendment_declined')
        mission.notes.declined.push(mission.notes.amendment);
      mission.notes.amendment = undefined;
      return;
    case 'objections_raised':
      mission.question = { seq, kind: 'objections', failures: event.failures };
      return;
    case 'objections_answered':
      if (question?.kind !== 'objections') return;
      mission.question = undefined;
      if (event.refusal !== undefined) {
        mission.validation.fixAttempts.insisted = true;
        return rule(`These are not accepted, and must be mended: ${event.refusal}`);
      }
      for (const failure of question.failures) mission.validation.accepted.set(failureKey(failure), failure);
      mission.validation.fixAttempts.unfixed = undefined;
      return rule(`Accepted as they are: ${question.failures.map(describeFailure).join('; ')}`);
    case 'reversal_found':
      mission.question = {
        seq,
        kind: 'reversal',
        earlier: findingOf(mission, event.earlier),
        later: findingOf(mission, event.later),
      };
      return;
    case 'reversal_ruled':
      if (question?.kind !== 'reversal') return;
      mission.question = undefined;
      question.later.ruled = true;
      if (event.ruling === undefined) return rule(`Of two opposite demands, this one stands: ${question.later.text}`);
      question.later.state = 'closed';
      mission.validation.fixAttempts.unfixed = undefined;
      return rule(`This demand is dismissed: ${question.later.text} Instead: ${event.ruling}`);
    default:
  }
}

/** What failed may no longer count, so it is validated again before anything more is fixed. */
function lookAgain(mission: Mission): void {
  mission.validation.fixAttempts.unfixed = undefined;
  if (mission.question?.kind === 'objections') mission.question = undefined;
  for (const feature of mission.features) {
    if (mission.fixes.has(feature.id) && feature.status === 'pending' && isWaiting(mission, feature))
      feature.status = 'cancelled';
  }
}

/** An amendment resets what it touches: a changed assertion is unproven, and a changed feature is to be done again. */
function amend(mission: Mission, { plan }: EventOf<'plan_amended'>): void {
  const old = mission.plan;
  const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
  const changed = plan.contract.assertions
    .filter((assertion) =>
      differs(
        assertion,
        old.contract.assertions.find(({ id }) => id === assertion.id),
      ),
    )
    .map(({ id }) => id);
  for (const id of changed) for (const map of [mission.validation.results, mission.validation.waivers]) map.delete(id);
  for (const [name] of mission.validation.baseline?.failing ?? []) {
    if (plan.project.commands[name] !== old.project.commands[name]) mission.validation.baseline?.failing.delete(name);
  }

  const workOf = (feature: Feature | undefined): unknown => feature && [feature.description, feature.expectedBehavior];
  const planned = plan.features.map((feature): Feature => {
    const known = mission.features.find(({ id }) => id === feature.id);
    if (feature.status === 'cancelled') return { ...feature };
    if (known && known.status !== 'cancelled' && !differs(workOf(known), workOf(feature)))
      return { ...feature, status: known.status };
    mission.handedOver.delete(feature.id);
    return { ...feature, status: 'pending' };
  });
  const others = mission.features
    .filter(({ id }) => !planned.some((feature) => feature.id === id))
    .map((feature): Feature => (isAdded(mission, feature.id) ? feature : { ...feature, status: 'cancelled' }));
  mission.plan = plan;
  mission.features = [...planned, ...others];
  reopen(
    mission,
    planned.filter((feature) => isWaiting(mission, feature) || feature.fulfills.some((id) => changed.includes(id))),
  );
}

function findingOf({ review: { findings } }: Mission, id: string): RaisedFinding {
  return assertDefined(
    findings.find((finding) => finding.id === id),
    `finding ${id}`,
  );
}
