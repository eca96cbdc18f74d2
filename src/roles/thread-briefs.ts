import type { Role } from '../domain/conversation';
import type { Mission } from '../domain/mission';
import { someOf } from '../domain/text';
import { nameOfArrival } from '../domain/threads/arrival';
import type { Merge, Received } from '../domain/threads/state';
import { quotedArrival } from '../formats/record/quoted-arrival';
import { handBack } from '../tools/hand-back';
import type { Desk } from '../tools/desk';
import { section, sections } from './background';
import type { RoleSpec } from './roles';

/** Only a routed mission has anything to hand back, and only its prompts pay for the tool. */
export function routedSpec<Own extends Desk>({ origin }: Mission, spec: RoleSpec<Own>): RoleSpec<Own> {
  return origin ? { ...spec, tools: [...spec.tools, handBack] } : spec;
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
