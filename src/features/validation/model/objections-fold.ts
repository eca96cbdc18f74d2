import type { Event, EventOf } from '../../../core/events';
import { describeFailure, type Failure, failureKey, isAmongFailures, partsOf } from '../../../core/evidence';
import { addRuling, type Mission } from '../../../core/mission';
import { hasWorkLeft } from '../../../core/queue';
import { oneLine, someOf } from '../../../lib/text';
import type { NumberedObjection, Objection } from '../schema/questions';
import { reasonFor } from './for-owner';

/** Folds the failures that wait for the owner, from the validation that finds them to the answer. */
export function applyObjections(mission: Mission, event: Event): void {
  const { validation } = mission;
  switch (event.type) {
    case 'validation_finished':
      if (!mission.proof) list(mission, event.seq, event.objections ?? []);
      else validation.objections = undefined;
      return;
    case 'objections_raised':
      return ask(mission, event);
    case 'objections_answered':
      return answer(mission, event);
    case 'fix_planned':
      validation.sentBack = validation.sentBack.filter((each) => !isAmongFailures(each, event.failures));
      return;
    // The next validation lists those that still apply.
    case 'slices_undone':
    case 'slices_redone':
    case 'plan_amended':
      validation.objections = undefined;
      return;
    default:
  }
}

function list(mission: Mission, seq: number, found: Objection[]): void {
  const earlier = mission.validation.objections;
  const failures = found.map((each) => numbered(mission, each));
  // An answer names the `seq` that the owner was shown, so it must change with each new item.
  const hasNew = failures.some(({ item }) => !earlier?.failures.some((each) => each.item === item));
  const isEarly = hasWorkLeft(mission) || (earlier?.isEarly ?? false);
  mission.validation.objections =
    failures.length > 0 ? { seq: earlier && !hasNew ? earlier.seq : seq, failures, isEarly } : undefined;
}

function ask(mission: Mission, { seq, failures: raised }: EventOf<'objections_raised'>): void {
  const listed = mission.validation.objections?.failures ?? [];
  const failures = raised
    .map((each) => numbered(mission, each))
    .map((each) => ({ ...listed.find(({ item }) => item === each.item), ...each }));
  mission.validation.objections = { seq, failures, isEarly: false };
  mission.question = { seq, kind: 'objections', failures };
}

function numbered(mission: Mission, objection: Objection): NumberedObjection {
  const { itemNumbers } = mission.validation;
  const key = [objection.line, ...partsOf(objection)].join('\n');
  const item = itemNumbers.get(key) ?? itemNumbers.size + 1;
  itemNumbers.set(key, item);
  return { ...objection, item, reason: reasonFor(mission, objection) };
}

function answer(mission: Mission, event: EventOf<'objections_answered'>): void {
  const { validation } = mission;
  const { objections } = validation;
  if (!objections) return;
  const { refusal } = event;
  const all = objections.failures.map(({ item }) => item);
  const { accepted: yes, refused: no } = event.items ?? {
    accepted: refusal === undefined ? all : [],
    refused: refusal === undefined ? [] : all,
  };
  // The fence's own events carry out the answer about an out-of-scope change.
  const chosen = (items: number[]): Failure[] =>
    objections.failures.filter(({ item, kind }) => items.includes(item) && kind !== 'scope').map(withoutDetails);
  const [accepted, refused] = [chosen(yes), chosen(no)];
  for (const failure of accepted) validation.accepted.set(failureKey(failure), failure);
  validation.sentBack.push(...refused.map((failure) => ({ ...failure, refusal })));

  const failures = objections.failures.filter(({ item }) => !yes.includes(item) && !no.includes(item));
  const isEarly = objections.isEarly || refused.length > 0;
  validation.objections = failures.length > 0 ? { ...objections, failures, isEarly } : undefined;
  if (mission.question?.kind === 'objections') {
    const waits = failures.length > 0 && refused.length === 0;
    mission.question = waits ? { ...mission.question, failures } : undefined;
  }
  // These failures may be all that a validation found, so it runs again unless the mission still waits.
  if (mission.question?.kind !== 'objections') validation.fixAttempts.unfixed = undefined;

  const named = (some: Failure[]): string => someOf(some.map(briefly), 10, '; ');
  const said = [
    ...(accepted.length > 0 ? [`Accepted as they are: ${named(accepted)}.`] : []),
    ...(refused.length > 0 ? [`Not accepted, and to be fixed: ${named(refused)}. The reason: ${refusal}`] : []),
  ];
  if (said.length > 0) addRuling(mission, event, said.join(' ').replace(/\s+/g, ' '));
}

function withoutDetails({ kind, subject, text, evidence, line, parts }: Failure): Failure {
  return { kind, subject, text, evidence, line, parts };
}

function briefly(failure: Failure): string {
  return oneLine(describeFailure({ ...failure, evidence: [] }), 300);
}
