import type { Role } from '../../../core/conversation';
import type { Report } from './subagent-events';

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
