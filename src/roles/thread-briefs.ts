import type { Role } from '../domain/conversation';
import type { Mission } from '../domain/mission';
import { someOf } from '../domain/text';
import { isForModels, nameOfArrival } from '../domain/threads/arrival';
import type { Merge, Received } from '../domain/threads/state';
import { quotedArrival } from '../formats/record/quoted-arrival';
import { handBack } from '../tools/hand-back';
import type { Desk } from '../tools/desk';
import { section, sections } from './background';
import type { RoleSpec } from './roles';

/** How many unread events one step is told of, and how many earlier ones a new conversation. */
const AT_ONCE = 5;
/** Past this, people who may ask for nothing could spend the mission's budget by writing. */
const MAX_DATA = 100;

/** Only a routed mission has anything to hand back, and only its prompts pay for the tool. */
export function routedSpec<Own extends Desk>({ origin }: Mission, spec: RoleSpec<Own>): RoleSpec<Own> {
  return origin ? { ...spec, tools: [...spec.tools, handBack] } : spec;
}

/** Acceptance is shown what the work was to answer, and nothing that the other two have yet to read. */
export function arrivalsFor(mission: Mission, role: Role): Received[] {
  const { arrivals } = mission;
  const later = arrivals.filter((each) => !each.isOpening && isForModels(each));
  const counts = (each: Received): boolean => each.isRequest || each.needsWork;
  const heard = later.filter((each) => !counts(each)).slice(0, role === 'acceptance' ? 0 : MAX_DATA);
  const eligible = [...later.filter(counts), ...heard];
  const isWorkedOn = ({ feature }: Received): boolean =>
    feature !== undefined && feature === mission.slices.at(-1)?.feature;
  const read = eligible.filter(({ state }) => state === 'read');
  const shown = new Set([
    ...later.filter((each) => isWorkedOn(each) && each.state !== 'handed_back'),
    ...read.filter(counts).slice(-AT_ONCE),
    ...read.filter((each) => !counts(each)).slice(-AT_ONCE),
    ...(role === 'acceptance' ? [] : eligible.filter(({ state }) => state === 'unread').slice(0, AT_ONCE)),
  ]);
  return arrivals.filter((each) => each.isOpening || shown.has(each));
}

export function describeArrival(arrival: Received, role: Role): string {
  const { id, isOpening, isCut, kind, state } = arrival;
  const canHandBack = role !== 'acceptance' && !isOpening && kind !== 'ci' && state === 'unread';
  return section(
    `Outside event ${id}: ${nameOfArrival(arrival)}`,
    sections(
      quotedArrival(arrival),
      [
        isCut && `Recall ${id} for all of it.`,
        role === 'development' && arrival.needsWork && !arrival.feature && 'It gets an assignment of its own later.',
        canHandBack && `If it is not about this mission, call hand_back.`,
      ]
        .filter(Boolean)
        .join(' '),
    ),
  );
}

export function describeOverlap(mission: string, paths: string[]): string {
  return `Mission ${mission} is at work on another branch, and may also change ${someOf(paths, 10)}. Keep your changes there small, and do not move or reformat that code.`;
}

export function describeMerged({ branch }: Merge): string {
  return `The runner has brought in ${branch}, so files may differ from what you saw. Git shows those changes as uncommitted: keep them.`;
}
