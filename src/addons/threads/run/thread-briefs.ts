import type { Role } from '../../../core/conversation';
import type { Mission } from '../../../core/mission';
import { section, sections } from '../../../engine/prompt-text';
import type { ToolContext } from '../../../engine/tools/tool-context';
import type { RoleSpec } from '../../../features/development/run/role';
import { someOf } from '../../../lib/text';
import { nameOfArrival } from '../model/arrival';
import type { Merge, Received } from '../schema/state';
import { quotedArrival } from '../view/quoted-arrival';
import { handBack } from './hand-back';

/** Adds the `hand_back` tool for routed missions only, so that other missions spend no prompt tokens on it. */
export function routedSpec<Own extends ToolContext>(
  { threads: { origin } }: Mission,
  spec: RoleSpec<Own>,
): RoleSpec<Own> {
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
