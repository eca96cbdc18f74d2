import type { Scope } from '../../../core/plan';
import type { Trigger } from './trigger';

const MATCH_FIELDS = ['source', 'kind', 'place', 'sender', 'label'] as const;

/** Each field that is given must fit one of its patterns, in which `*` stands for any text. */
export type Match = Partial<Record<(typeof MATCH_FIELDS)[number], string[]>>;

/** The team's standing order to start work. With no `when`, code alone applies it. */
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
  /** Whose requests start work, as `source:sender`. Whoever writes to the Inbox is the owner. */
  allow: string[];
  ignore: Match[];
  /** If there are any, a trigger outside a subscribed thread must fit one. */
  only: Match[];
  rules: Rule[];
  /** The team's own words for the light model. */
  guidance: string;
  passThrough: boolean;
  /** The most triggers in one request to the light model. */
  batch: number;
  /** The most words in a reply. */
  words: number;
  /** The most missions that work at once. */
  missions: number;
  /** For one UTC day, over the light model and all routed missions. */
  budget: { tokens: number; cost?: number };
  /** For each mission that acts ahead. */
  ahead: { tokens: number; steps: number; minutes: number };
  push: boolean;
  pullRequests: boolean;
  remote: string;
  /** The target branch. By default the one that is checked out. */
  base?: string;
  /** How many pushes in a row may fail CI and be fixed with no word from a person. */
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

/** There are no patterns here: authority is given to one person at a time. */
export function isAllowed({ allow }: RouterSettings, { source, sender }: Pick<Trigger, 'source' | 'sender'>): boolean {
  return source === 'inbox' || allow.some((each) => each.toLowerCase() === `${source}:${sender}`.toLowerCase());
}

/** Whether its text is an allowed person's too, as that of a stranger's issue which they labelled is not. */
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
