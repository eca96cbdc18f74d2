import type { Role, Usage } from '../conversation';

export interface Spent {
  steps: number;
  /** Every attempt at one of the editor's own models, whose quota is in requests. */
  editorRequests: number;
  byRole: Record<Role, Usage>;
  /** Time at work, up to `clockAt`. Waiting for a person or a model, pauses and sleep are left out. */
  milliseconds: number;
  /** It lies ahead while a model is waited for. */
  clockAt: number;
  /** Since when the clock has run without a break. */
  runningSince: number;
  /** The attempts that have no outcome yet, by conversation. `retriedFor` is why the attempt before it failed. */
  attempts: Map<string, { role: Role; prompt: Usage; retriedFor?: string }>;
  /** The reason of each role's latest retry. */
  retryReasons: Partial<Record<Role, string>>;
  waits: Wait[];
  /** The conversations that wait for a window of the editor. The clock stands still meanwhile. */
  awaited: Map<string, { role: Role; reason: string }>;
  fallbacks: Fallback[];
  /** What the finished slices and validations took, and the totals when the present one began. */
  samples: { slice: Amount[]; validation: Amount[]; begun?: Amount };
  hasForecast?: true;
}

/** A wait for a rate limit or an outage. `limited` is the model that nobody may ask meanwhile. */
export interface Wait {
  role: Role;
  reason: string;
  until: number;
  limited?: string;
}

/** A model that stands in for a role's own. */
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
  const none = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };
  return {
    steps: 0,
    editorRequests: 0,
    byRole: { master: none, development: none, acceptance: none },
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
