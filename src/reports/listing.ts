import type { Usage } from '../core/conversation';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

/** Formats an age in its largest whole unit, such as "3h ago". */
export function describeAge(since: string, now: number, language = 'en'): string {
  const age = now - Date.parse(since);
  const [unit, length] = UNITS.find(([, length]) => age >= length) ?? ['second', Infinity];
  const format = new Intl.RelativeTimeFormat(language, {
    style: 'narrow',
    numeric: unit === 'second' ? 'auto' : 'always',
  });
  return format.format(-Math.floor(Math.max(0, age) / length), unit);
}

/** Returns a short form of the cost or, if no price is known, of the token count. */
export function costOrTokens({ cost, inputTokens, outputTokens }: Usage): { cost: string } | { tokens: string } {
  if (cost !== undefined) return { cost: cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2) };
  return { tokens: (inputTokens + outputTokens).toLocaleString('en', { notation: 'compact' }) };
}

export function describeCostOrTokens(usage: Usage): string {
  const spent = costOrTokens(usage);
  return 'cost' in spent ? `cost ${spent.cost}` : `${spent.tokens} tokens`;
}
