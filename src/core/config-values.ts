import type * as z from 'zod';
import { type Data, type Entry, itemsOf, textOf } from '../lib/data';
import { quote, type Report } from '../lib/source-file';
import { type Budget, BUDGET_EXAMPLES, readAmount } from './spending/limits';

/** Maps each key of a budget section in the configuration to its option. */
const BUDGET_NAMES: Partial<Record<string, Budget>> = {
  minutes: 'maxMinutes',
  tokens: 'maxTokens',
  steps: 'maxSteps',
  cost: 'maxCost',
};

export function globsOf({ key, value }: Entry, report: Report): string[] {
  const texts = itemsOf(value).map(textOf);
  if (texts.includes(undefined)) report(value.line, `${quote(key)} must be a list of paths, such as [.env, "*.pem"].`);
  // Split only at commas outside braces, so that `*.{js,ts}` stays one glob.
  const globs = texts.flatMap((text) => text?.split(/[,，](?![^{]*\})/) ?? []);
  return globs.flatMap((glob) => glob.trim() || []);
}

export function valueOf(path: string, data: Data, schema: z.ZodType, report: Report): unknown {
  const budget = BUDGET_NAMES[/\b(?:budgets?|ahead)\.(\w+)$/.exec(path)?.[1] ?? ''];
  const result = schema.safeParse(budget ? readAmount(budget, textOf(data) ?? '') : typed(data));
  if (!result.success) report(data.line, `"${path}" must be ${expectation(result.error.issues[0], budget)}.`);
  return result.data;
}

export function typed(data: Data): number | boolean | undefined {
  const text = textOf(data)?.trim() ?? '';
  if (/^(true|yes|on|false|no|off)$/i.test(text)) return /^(true|yes|on)$/i.test(text);
  return /^[-+]?[\d.][\d_.e+-]*$/i.test(text) ? Number(text.replaceAll('_', '')) : undefined;
}

function expectation(issue: z.core.$ZodIssue | undefined, budget: Budget | undefined): string {
  if (issue?.code === 'too_small') return `${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
  if (issue?.code === 'too_big') return `at most ${issue.maximum}`;
  const expected = issue?.code === 'invalid_type' ? issue.expected : undefined;
  if (expected === 'boolean') return 'true or false';
  if (expected === 'int') return 'a whole number';
  return budget
    ? `an amount such as ${BUDGET_EXAMPLES[budget]}`
    : 'a plain number such as 1200 or 2.5, with no unit or comma';
}
