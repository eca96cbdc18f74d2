import type { Usage } from './conversation';
import type { Mission } from './mission';
import type { Price } from './options';
import { plural } from './text';

/** Why no further model request may be made, if so. Time is left to the due steps, which know of a sleep. */
export function spentBudget(mission: Mission): string | undefined {
  const { maxSteps } = mission.options;
  if (mission.spent.steps >= maxSteps) return spent(plural(maxSteps, 'step'), '--max-steps');
  return spentAllowance(mission);
}

/** Whether the tokens or the money are gone, counting what requests that are under way have used. */
export function spentAllowance(mission: Mission, ...underWay: Usage[]): string | undefined {
  const { maxTokens, maxCost } = mission.options;
  const { inputTokens, outputTokens, cost = 0 } = underWay.reduce(addUsage, totalUsage(mission));
  if (inputTokens + outputTokens >= maxTokens) return spent(plural(maxTokens, 'token'), '--max-tokens');
  return maxCost !== undefined && cost >= maxCost ? spent(`${maxCost} in cost`, '--max-cost') : undefined;
}

/** Time ends whatever is under way, a command too. */
export function spentTime(
  { spent: { milliseconds, clockAt, awaited }, options }: Mission,
  now: number,
): string | undefined {
  const minutes = (milliseconds + (awaited.size > 0 ? 0 : Math.max(0, now - clockAt))) / 60_000;
  return minutes >= options.maxMinutes ? spent(plural(options.maxMinutes, 'minute'), '--max-minutes') : undefined;
}

function spent(amount: string, flag: string): string {
  return `The budget of ${amount} is spent. Resume with a higher one (${flag}).`;
}

export function totalUsage(mission: Mission): Usage {
  return Object.values(mission.spent.byRole).reduce(addUsage);
}

/** When the wait for a rate limit or an outage ends, if one is going on. */
export function waitingUntil({ spent: { waits } }: Mission): string | undefined {
  return waits.length > 0 ? new Date(Math.max(...waits.map(({ until }) => until))).toISOString() : undefined;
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
