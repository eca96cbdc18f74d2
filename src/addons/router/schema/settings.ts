import type { Scope } from '../../../core/plan';
import type { Trigger } from './trigger';

const MATCH_FIELDS = ['source', 'kind', 'place', 'sender', 'label'] as const;

/** A filter on triggers. Every field that is given must match one of its patterns, in which `*` matches any text. */
export type Match = Partial<Record<(typeof MATCH_FIELDS)[number], string[]>>;

/** A configured rule that starts work. The light model evaluates `when`; a rule without it is applied in code. */
export interface Rule {
  name: string;
  match: Match;
  when?: string;
  do: string;
  isAhead: boolean;
  machine?: string;
  scope: Scope;
}

export interface RouterSettings {
  /** Whose requests start work, as `source:sender`. The Inbox is always allowed: only the owner writes to it. */
  allow: string[];
  ignore: Match[];
  /** If not empty, a trigger outside a subscribed thread is ignored unless it matches one of these filters. */
  only: Match[];
  rules: Rule[];
  /** The team's instructions, added to the light model's system prompt. */
  guidance: string;
  /** Whether a trigger in a subscribed thread goes straight to that thread's tasks, without asking the model. */
  passThrough: boolean;
  /** The maximum number of triggers in one request to the light model. */
  batch: number;
  /** The maximum number of words in a reply. */
  words: number;
  /** The maximum number of missions that work at once. */
  missions: number;
  /** The limit for one UTC day, shared by the light model and all routed missions. */
  budget: { tokens: number; cost?: number };
  /** The budget of each mission that acts ahead. */
  ahead: { tokens: number; steps: number; minutes: number };
  push: boolean;
  pullRequests: boolean;
  remote: string;
  /** The target branch. Defaults to the branch that is checked out. */
  base?: string;
  /** How many pushes in a row may fail CI and be fixed automatically before a person must step in. */
  ciRounds: number;
}

export const DEFAULT_ROUTER_SETTINGS: RouterSettings = {
  allow: [],
  ignore: [],
  only: [],
  rules: [],
  guidance: '',
  passThrough: true,
  batch: 20,
  words: 100,
  missions: 4,
  budget: { tokens: 200_000_000 },
  ahead: { tokens: 2_000_000, steps: 100, minutes: 20 },
  push: false,
  pullRequests: false,
  remote: 'origin',
  ciRounds: 3,
};

export function fits(trigger: Trigger, match: Match): boolean {
  const { source, kind, place, sender, labels } = trigger;
  const values = { source: [source], kind: [kind], place: [place], sender: [sender, `${source}:${sender}`] };
  return MATCH_FIELDS.every((field) => {
    const present = field === 'label' ? labels : values[field];
    return match[field]?.some((pattern) => present.some((value) => fitsPattern(value, pattern))) ?? true;
  });
}

/** Compares senders exactly. `allow` has no wildcards, so that authority is granted to one person at a time. */
export function isAllowed({ allow }: RouterSettings, { source, sender }: Pick<Trigger, 'source' | 'sender'>): boolean {
  return source === 'inbox' || allow.some((each) => each.toLowerCase() === `${source}:${sender}`.toLowerCase());
}

/**
 * True if both the sender and the author of the text are allowed. False when an allowed person labels a stranger's
 * issue.
 */
export function isOwnWords(settings: RouterSettings, trigger: Trigger): boolean {
  return isAllowed(settings, trigger) && isAllowed(settings, { ...trigger, sender: trigger.author ?? trigger.sender });
}

function fitsPattern(value: string, pattern: string): boolean {
  const text = value.toLowerCase();
  const [first = '', ...parts] = pattern.toLowerCase().split('*');
  const last = parts.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of parts) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}
