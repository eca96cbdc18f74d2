import { NO_USAGE, type Role, type Usage } from '../conversation';

export interface Spent {
  steps: number;
  /** The number of requests to the editor's own models, whose quota counts requests. Includes retries. */
  editorRequests: number;
  byRole: Record<Role, Usage>;
  /** The working time up to `clockAt`. It leaves out waits for a person or a model, pauses and sleep. */
  milliseconds: number;
  /** The time up to which work has been charged. It is in the future during a wait for a model. */
  clockAt: number;
  /** The start of the current unbroken stretch of working time. */
  runningSince: number;
  /** The model requests with no outcome yet, by conversation. `retriedFor` is why the previous attempt failed. */
  attempts: Map<string, { role: Role; prompt: Usage; retriedFor?: string }>;
  /** The reason of each role's latest retry. */
  retryReasons: Partial<Record<Role, string>>;
  waits: Wait[];
  /** The conversations that are waiting for an editor window. No time is charged while there are any. */
  awaited: Map<string, { role: Role; reason: string }>;
  fallbacks: Fallback[];
  /** For the forecast: what each finished slice and validation took, and the totals when the current one began. */
  samples: { slice: Amount[]; validation: Amount[]; begun?: Amount };
  /** Whether the forecast has been recorded, which happens once in a mission. */
  hasForecast?: true;
}

/** A wait for a rate limit or an outage. `limited` is the model that no role may call meanwhile. */
export interface Wait {
  role: Role;
  reason: string;
  until: number;
  seconds: number;
  limited?: string;
  /** An outside agent's usage limit, which outlasts the runner. */
  isUsageLimit?: true;
}

/** It is never more than the whole wait, even if the clock was set back and the runner has not noticed yet. */
export function secondsLeft({ until, seconds }: Wait, now: number): number {
  return Math.min((until - now) / 1000, seconds);
}

/** A model that replaces a role's own model for a while. */
export interface Fallback {
  role: Role;
  from: string;
  to: string;
  until: number;
}

export interface Amount {
  seconds: number;
  tokens: number;
  cost: number;
}

export function nothingSpent(at: string): Spent {
  return {
    steps: 0,
    editorRequests: 0,
    byRole: { master: NO_USAGE, development: NO_USAGE, acceptance: NO_USAGE },
    milliseconds: 0,
    clockAt: Date.parse(at),
    runningSince: Date.parse(at),
    attempts: new Map(),
    retryReasons: {},
    waits: [],
    awaited: new Map(),
    fallbacks: [],
    samples: { slice: [], validation: [] },
  };
}
