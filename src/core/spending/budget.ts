import { plural } from '../../lib/text';
import type { Usage } from '../conversation';
import type { Mission } from '../mission';
import type { Price } from '../options';

/** Why no further model request may be made, if so. Time is left to the due steps, which know of a sleep. */
export function spentBudget(mission: Mission): string | undefined {
  const { maxSteps } = mission.options;
  if (mission.spent.steps >= maxSteps) return spent(plural(maxSteps, 'step'), 'steps');
  return spentAllowance(mission);
}

/** Whether the tokens or the money are gone, counting what requests that are under way have used. */
export function spentAllowance(mission: Mission, ...underWay: Usage[]): string | undefined {
  const { maxTokens, maxCost } = mission.options;
  const { inputTokens, outputTokens, cost = 0 } = underWay.reduce(addUsage, totalUsage(mission));
  if (inputTokens + outputTokens >= maxTokens) return spent(plural(maxTokens, 'token'), 'tokens');
  return maxCost !== undefined && cost >= maxCost ? spent(`${maxCost} in cost`, 'cost') : undefined;
}

/** Time ends whatever is under way, a command too. */
export function spentTime(mission: Mission, now: number): string | undefined {
  const { maxMinutes } = mission.options;
  return millisecondsBy(mission, now) / 60_000 >= maxMinutes
    ? spent(plural(maxMinutes, 'minute'), 'minutes')
    : undefined;
}

/** The time at work, for a screen. While a runner works, it includes the request or command that is under way. */
export function secondsAtWork(mission: Mission, isWorking: boolean, now: number): number {
  return (isWorking && !mission.remote.offline ? millisecondsBy(mission, now) : mission.spent.milliseconds) / 1000;
}

function millisecondsBy({ spent: { milliseconds, clockAt, awaited } }: Mission, now: number): number {
  return milliseconds + (awaited.size > 0 ? 0 : Math.max(0, now - clockAt));
}

function spent(amount: string, budget: string): string {
  return `The budget of ${amount} is spent. Resume with a higher one (--max-${budget}).`;
}

export function totalUsage(mission: Mission): Usage {
  return Object.values(mission.spent.byRole).reduce(addUsage);
}

/** When the wait for a rate limit or an outage ends, if one is going on. */
export function waitingUntil({ spent: { waits } }: Mission): string | undefined {
  return waits.length > 0 ? new Date(Math.max(...waits.map(({ until }) => until))).toISOString() : undefined;
}

/** Why a model gives no answer, if one does not: during a wait for it, and during the attempt that follows the wait. */
export function modelOutage({ spent: { waits, attempts } }: Mission): string | undefined {
  return waits.at(-1)?.reason ?? [...attempts.values()].find(({ retriedFor }) => retriedFor)?.retriedFor;
}

/** Why the mission waits for a window of the editor, if it does. */
export function waitingFor({ spent: { awaited } }: Mission): string | undefined {
  return [...awaited.values()].at(-1)?.reason;
}

/** What the provider billed, or else what the owner's price makes of it. Never a guess. */
export function priced(usage: Usage, price: Price | undefined): Usage {
  if (usage.cost !== undefined || !price) return usage;
  const { inputTokens, cachedTokens, writtenTokens = 0, outputTokens } = usage;
  const input =
    (inputTokens - cachedTokens - writtenTokens) * price.input +
    cachedTokens * (price.cached ?? price.input) +
    writtenTokens * (price.written ?? price.input);
  return { ...usage, cost: (input + outputTokens * price.output) / 1e6 };
}

export function addUsage(sum: Usage, more: Usage): Usage {
  return {
    inputTokens: sum.inputTokens + more.inputTokens,
    cachedTokens: sum.cachedTokens + more.cachedTokens,
    outputTokens: sum.outputTokens + more.outputTokens,
    cost: more.cost === undefined ? sum.cost : (sum.cost ?? 0) + more.cost,
    estimated: sum.estimated || more.estimated,
  };
}
