import type { Role } from '../../../../core/conversation';
import { someOf } from '../../../../lib/text';
import type { Report } from './events';

export interface DelegateState {
  count: number;
  /** The tasks delegated since the last event that could change an answer. A repeated task reuses its report. */
  current: Delegation[];
  /** The doubts that no note has resolved yet. */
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
  /** The role that must resolve the doubt. */
  role: Role;
  text: string;
  /** How often a handoff or a proposal has been tried since the doubt was raised. */
  finishAttempts: number;
}

export function initialDelegateState(): DelegateState {
  return { count: 0, current: [], doubts: [] };
}

export function isDelegatesTable(fact: string): boolean {
  return /^Delegate D\d+, on "/.test(fact);
}

/** How often a doubt sends a handoff or a proposal back. The next attempt goes through, and leaves the doubt open. */
export const MAX_REFUSED_ATTEMPTS = 2;

/** Returns the message that refuses a handoff or a proposal while there are unresolved doubts. */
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
