import { plural } from '../../lib/text';
import { UserError } from '../../lib/user-error';
import { AGENT_FOLDER } from '../agent-folder';
import type { Usage } from '../conversation';
import type { Mission } from '../mission';
import { type Listing, priceIn, type TieredPrice } from '../models/listing';
import type { Price } from '../options';

/** Returns why no more model requests may be made, if a budget is spent. The time budget is checked by `dueSteps`. */
export function spentBudget(mission: Mission): string | undefined {
  const { maxSteps } = mission.options;
  if (mission.spent.steps >= maxSteps) return spent(plural(maxSteps, 'step'), 'steps');
  return spentAllowance(mission);
}

/** Returns a message if the token or cost budget is spent, counting the usage of requests that are `underWay`. */
export function spentAllowance(mission: Mission, ...underWay: Usage[]): string | undefined {
  const [{ maxTokens }, maxCost] = [mission.options, costCapOf(mission)];
  const { inputTokens, outputTokens, cost = 0 } = underWay.reduce(addUsage, totalUsage(mission));
  if (inputTokens + outputTokens >= maxTokens) return spent(plural(maxTokens, 'token'), 'tokens');
  return maxCost !== undefined && cost >= maxCost ? spent(dollars(maxCost), 'cost') : undefined;
}

/** Returns a message if the time budget is spent. Unlike the other budgets, it also ends running commands. */
export function spentTime(mission: Mission, now: number): string | undefined {
  const { maxMinutes } = mission.options;
  return millisecondsBy(mission, now) / 60_000 >= maxMinutes
    ? spent(plural(maxMinutes, 'minute'), 'minutes')
    : undefined;
}

/** Returns the working time to display. While a runner works, it includes the time since the last event. */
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

/** Returns when the current wait for a rate limit or an outage ends, if there is one. */
export function waitingUntil({ spent: { waits } }: Mission): string | undefined {
  return waits.length > 0 ? new Date(Math.max(...waits.map(({ until }) => until))).toISOString() : undefined;
}

/** Returns why a model is not answering, both during the wait for it and during the retry that follows. */
export function modelOutage({ spent: { waits, attempts } }: Mission): string | undefined {
  return waits.at(-1)?.reason ?? [...attempts.values()].find(({ retriedFor }) => retriedFor)?.retriedFor;
}

/** Returns why the mission is waiting for an editor window, if it is. */
export function waitingFor({ spent: { awaited } }: Mission): string | undefined {
  return [...awaited.values()].at(-1)?.reason;
}

export function costCapOf({ options }: Mission): number | undefined {
  return options.maxCost ?? options.defaultMaxCost;
}

export function dollars(cost: number): string {
  return `$${Number.isInteger(cost) ? cost : Number(cost.toFixed(2)) === cost ? cost.toFixed(2) : cost}`;
}

export function priceOf({ options, runner }: Mission, model: string): TieredPrice | undefined {
  return priceIn(options.prices, runner?.listings, model);
}

/** Throws if the owner's cap on cost could not be kept, because one of the listed models has no price. */
export function refuseUnpriced(prices: Record<string, Price>, listings: Record<string, Listing>): void {
  const unpriced = Object.keys(listings).find((model) => !priceIn(prices, listings, model));
  if (unpriced === undefined) return;
  throw new UserError(
    `A cost cap needs a price, and "${unpriced}" has none. Add it under prices in ${AGENT_FOLDER.config}, or ` +
      'limit the mission with --max-tokens.',
  );
}

/** Gives one request its cost: by the owner's price, or else as the provider reported it, or else by the catalogue. */
export function priced(
  usage: Usage,
  model: string,
  prices: Record<string, Price>,
  listing: Listing | undefined,
): Usage {
  const own = Object.hasOwn(prices, model) ? prices[model] : undefined;
  const listed = usage.cost === undefined ? listing?.price : undefined;
  const price = own ?? (listed?.long && usage.inputTokens > listed.long.over ? listed.long : listed);
  return price ? { ...usage, cost: costAt(usage, price) } : usage;
}

export function costAt({ inputTokens, cachedTokens, writtenTokens = 0, outputTokens }: Usage, price: Price): number {
  const input =
    (inputTokens - cachedTokens - writtenTokens) * price.input +
    cachedTokens * (price.cached ?? price.input) +
    writtenTokens * (price.written ?? price.input);
  return (input + outputTokens * price.output) / 1e6;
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
