import type { Mission } from '../../../core/mission';
import { someOf } from '../../../lib/text';
import type { Doubt } from '../schema/subagent-state';

/** How often a doubt sends a handoff or a proposal back. The next one goes through, and leaves the doubt open. */
export const MAX_EVASIONS = 2;

/** Why the work cannot be handed on yet, if so. */
export function unsettledDoubts({ delegates: { doubts } }: Mission): string | undefined {
  return doubts.length > 0 ? `Not yet: a delegate's doubts are unsettled.\n${askToSettle(doubts)}` : undefined;
}

export function askToSettle(doubts: Doubt[]): string {
  const listed = doubts.map(({ id, text }) => `- ${id}: ${text}`);
  return (
    `${someOf(listed, 10, '\n')}\nSettle each before you go on: look into it, then call note with a fact or a ` +
    `decision that can be read alone and names the doubt's id, such as "${doubts[0]?.id}: …".`
  );
}

/** The ids of doubts that a text names. */
export function doubtsNamedIn(text: string): string[] {
  return text.toUpperCase().match(/\bD\d+\.\d+/g) ?? [];
}
