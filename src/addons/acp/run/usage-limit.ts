import * as z from 'zod';

/** ACP's code for a used-up quota, and HTTP's, which Gemini CLI passes on. */
const LIMIT_CODES = [-32003, 429];
/** Agents that have no code for a limit say it in the message of an internal error. */
const LIMIT_WORDS = /\b(usage|rate|session|weekly|daily)[ _-]?limit|hit your limit|too many requests|quota exceeded/i;
const RESET_IN = /\b(?:resets?|try again|retry) (?:in|after) ((?:[\d.]+ ?[dhms][a-z]*(?:,? and |,? )?)+)/i;
const UNIT_SECONDS: Record<string, number> = { d: 86_400, h: 3600, m: 60, s: 1 };

/** A plan's longest period is a month. */
const LONGEST_WAIT_SECONDS = 31 * 86_400;
const LONGEST_GUESS_SECONDS = 900;

const LimitData = z.object({ resetsAt: z.iso.datetime({ offset: true }) });

export function isUsageLimit(code: number, said: string): boolean {
  return LIMIT_CODES.includes(code) || LIMIT_WORDS.test(said);
}

/** Whether the last words of a turn that ended normally are a limit's error message, as Copilot CLI sends it. */
export function isLimitMessage(text: string): boolean {
  return text.startsWith('Error:') && LIMIT_WORDS.test(text.slice(0, 300));
}

/**
 * Returns how long to wait for a usage limit to end. If the agent's error names no time, or one that has passed, the
 * wait doubles with each of the `earlier` waits in a row.
 */
export function secondsToWait(
  { message, data }: { message: string; data?: unknown },
  earlier: number,
  now: number,
): number {
  const resetsAt = LimitData.safeParse(data).data?.resetsAt;
  const named = resetsAt ? (Date.parse(resetsAt) - now) / 1000 : secondsIn(RESET_IN.exec(message)?.[1] ?? '');
  return named > 0
    ? Math.min(Math.ceil(named), LONGEST_WAIT_SECONDS)
    : Math.min(60 * 2 ** earlier, LONGEST_GUESS_SECONDS);
}

function secondsIn(duration: string): number {
  const parts = [...duration.toLowerCase().matchAll(/([\d.]+) ?(ms|milli|[dhms])/g)];
  return parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_SECONDS[unit] ?? 0.001), 0);
}
