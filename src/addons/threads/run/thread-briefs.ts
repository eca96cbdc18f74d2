import type { Role } from '../../../core/conversation';
import { section, sections } from '../../../engine/prompt-text';
import { someOf } from '../../../lib/text';
import { nameOfArrival } from '../model/arrival';
import type { Merge, Received } from '../schema/state';
import { quotedArrival } from '../view/quoted-arrival';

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
