import type { Role } from '../../../../core/conversation';
import { someOf } from '../../../../lib/text';
import type { Report } from './events';

export interface DelegateState {
  count: number;
  /** Those begun since anything last happened that could change an answer. The same task is not done again. */
  current: Delegation[];
  /** The doubts that wait to be settled. */
  doubts: Doubt[];
}

export interface Delegation {
  id: string;
  role: Role;
  task: string;
  report?: Report;
}

export interface Doubt {
  /** `D2.1` is the first doubt of delegate `D2`. */
  id: string;
  /** Who is to settle it. */
  role: Role;
  text: string;
  /** How often that role has tried to end its turn since. */
  evasions: number;
}

export function initialDelegateState(): DelegateState {
  return { count: 0, current: [], doubts: [] };
}

export function isDelegatesTable(fact: string): boolean {
  return /^Delegate D\d+, on "/.test(fact);
}

/** How often a doubt sends a handoff or a proposal back. The next one goes through, and leaves the doubt open. */
export const MAX_EVASIONS = 2;

/** Why the work cannot be handed on yet, if so. */
export function unsettledDoubts({ delegates: { doubts } }: { delegates: DelegateState }): string | undefined {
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
