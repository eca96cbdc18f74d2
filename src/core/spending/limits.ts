import { Options } from '../options';

export const BUDGETS = ['maxMinutes', 'maxTokens', 'maxSteps', 'maxCost'] as const;
export type Budget = (typeof BUDGETS)[number];

const MULTIPLES = { '': 1, k: 1e3, m: 1e6 };
const MINUTES = { '': 1, m: 1, min: 1, mins: 1, minute: 1, minutes: 1 };
const HOURS = { h: 60, hr: 60, hrs: 60, hour: 60, hours: 60 };
const UNITS: Record<Budget, Partial<Record<string, number>>> = {
  maxMinutes: { ...MINUTES, ...HOURS },
  maxTokens: MULTIPLES,
  maxSteps: MULTIPLES,
  maxCost: { '': 1, k: 1e3 },
};

/** A comma counts only between groups of three digits, since `1,5` means one and a half to many people. */
const AMOUNT = /^([-+]?(?:(?:\d[\d_]*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?) ?([a-z]*)$/;
const HOURS_AND_MINUTES = /^(\d+ ?h[a-z]*) ?(\d+ ?(?:m[a-z]*)?)$/;

/** Reads an amount as people type it, such as `1h30m`, `20M`, `5,000` or `$2.50`. Returns NaN for anything else. */
export function readAmount(budget: Budget, typed: string): number {
  const text = typed.normalize('NFKC').trim().toLowerCase();
  const [, hours, minutes] = (budget === 'maxMinutes' && HOURS_AND_MINUTES.exec(text)) || [];
  if (hours && minutes) return readAmount(budget, hours) + readAmount(budget, minutes);
  const [, digits, unit = ''] = AMOUNT.exec(budget === 'maxCost' ? text.replace(/^\$ ?/, '') : text) ?? [];
  const amount = Number(digits?.replace(/[,_]/g, '')) * (UNITS[budget][unit] ?? NaN);
  // In floating point, 1.1 * 1000 is not quite 1100.
  return unit ? Number(amount.toPrecision(15)) : amount;
}

/** Like `readAmount`, but returns undefined unless the amount is a valid limit for this budget. */
export function readLimit(budget: Budget, typed: string): number | undefined {
  return Options.shape[budget].safeParse(readAmount(budget, typed)).data;
}

/** Returns the limit to offer when a budget is spent: twice what was used, as a round number. */
export function raisedLimit(used: number): number {
  return Number((used * 2).toPrecision(2));
}

export const BUDGET_EXAMPLES: Record<Budget, string> = {
  maxMinutes: '90 or 2h',
  maxTokens: '500k or 20M',
  maxSteps: '300 or 2k',
  maxCost: '12.50',
};
