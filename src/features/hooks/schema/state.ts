import type { Hook } from './hook';

export interface HookState {
  /** The runs that have no outcome yet, oldest first. */
  pendingRuns: HookRun[];
  /** Each hook's latest outcome, by its name. */
  outcomes: Map<string, HookOutcome>;
  /** The evidence ids of the runner's commands since which Development has changed nothing. */
  currentRuns: Set<string>;
  /** Whether Development has acted since a hook last started. If not, a file change may be that hook's own. */
  hasAgentActed: boolean;
  /** What the `owner` hooks last ran for: a halt, or the question with this `seq`. */
  notifiedFor: { halt?: boolean; question?: number };
}

/** One run of a hook, for one event. */
export interface HookRun {
  id: string;
  hook: Hook;
  trigger: HookTrigger;
  /** When the run is due, in epoch milliseconds. Infinity while a `change` hook waits for Development's next action. */
  dueAt: number;
  hasStarted?: true;
}

/** The details of the triggering event, which the hook gets as JSON on its standard input. */
export interface HookTrigger {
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
  passed: boolean;
  ending: string;
  evidence?: string;
}

export function initialHookState(): HookState {
  return { pendingRuns: [], outcomes: new Map(), currentRuns: new Set(), hasAgentActed: false, notifiedFor: {} };
}
