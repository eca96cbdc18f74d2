import type { Mission } from '../../../core/mission';
import type { Feature } from '../../../core/plan';
import type { OutputOf } from '../../../features/context/run/recap';
import { sliceBrief } from '../../../features/development/run/slice-brief';
import type { Permit } from '../../../features/scope/schema/fence/state';
import outside from './outside.md';

/** ACP has no system prompt, so this text starts each session's first message. */
export const OUTSIDE_PROMPT = outside;

export const GO_ON = 'Go on with the assignment. When it is whole, end your turn with a summary.';

/** An outside agent has no `handoff` tool, so its brief asks for a closing summary instead. */
export function outsideBrief(mission: Mission, feature: Feature, outputOf: OutputOf): string {
  return sliceBrief(mission, feature, outputOf, 'Do the work, then end your turn with a summary.');
}

export function describePermit({ command, refusal }: Permit): string {
  return refusal === undefined
    ? `The owner allows this command, so run it now:\n${command}`
    : `The owner refused this command:\n${command}\nThe owner said: ${refusal}`;
}
