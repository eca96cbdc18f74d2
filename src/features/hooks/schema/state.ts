import type { Hook, Moment } from './hook';

export interface HookState {
  /** The runs that have no outcome yet, oldest first. */
  firings: Firing[];
  /** Each hook's latest outcome, by its name. */
  outcomes: Map<string, HookOutcome>;
  /** Whether Development has acted since a hook last started. If not, a file change may be that hook's own. */
  hasAgentActed: boolean;
  /** What the `owner` hooks last ran for: a halt, or the question with this `seq`. */
  calledFor: { halt?: boolean; question?: number };
}

/** One run of a hook, for one event. */
export interface Firing {
  id: string;
  hook: Hook;
  occasion: Occasion;
  /** When the run is due, in epoch milliseconds. Infinity while a `change` hook waits for Development's next action. */
  dueAt: number;
  hasStarted?: true;
}

/** The details of the triggering event, which the hook gets as JSON on its standard input. */
export interface Occasion {
  at: string;
  paths?: string[];
  slice?: string;
  feature?: string;
  milestone?: string;
  /** Why the owner is needed, and the kind of question if it is one. */
  reason?: string;
  question?: string;
}

export interface HookOutcome {
  on: Moment;
  passed: boolean;
  ending: string;
  evidence?: string;
}

export function initialHookState(): HookState {
  return { firings: [], outcomes: new Map(), hasAgentActed: false, calledFor: {} };
}
