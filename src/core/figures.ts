import { english, grouped, plural, type Translate } from '../lib/text';
import type { Role, Usage } from './conversation';
import type { Mission } from './mission';
import { isAdded } from './queue';
import { totalUsage } from './spending/budget';
import type { Forecast } from './spending/events';
import { tally } from './status';

export function describeProgress(mission: Mission, t = english): string {
  const { features, assertions } = tally(mission);
  if (features.total === 0) return t('No plan yet');
  const added = mission.features.filter(({ id, status }) => status !== 'cancelled' && isAdded(mission, id)).length;
  const [planned, claimed] = [plural(features.total, 'feature', t), plural(assertions.total, 'assertion', t)];
  const waived = mission.validation.waivers.size;
  return t(
    '{0}, {1}',
    added > 0
      ? t('{0} of {1} completed ({2} added on the way)', features.finished, planned, added)
      : t('{0} of {1} completed', features.finished, planned),
    waived > 0
      ? t('{0} of {1} passed, {2} waived', assertions.finished, claimed, waived)
      : t('{0} of {1} passed', assertions.finished, claimed),
  );
}

export function describeSpending(mission: Mission, t = english, seconds = mission.spent.milliseconds / 1000): string {
  return [describeDuration(seconds, t), ...spendingParts(mission, t)].join(', ');
}

/** Describes everything that was spent except time: requests, steps and tokens. */
export function spendingParts(mission: Mission, t: Translate): string[] {
  const { steps, editorRequests } = mission.spent;
  const requests = editorRequests > 0 ? [t("{0} to the editor's models", plural(editorRequests, 'request', t))] : [];
  return [...requests, plural(steps, 'step', t), describeUsage(totalUsage(mission), t)];
}

export function describeUsage(
  { inputTokens, cachedTokens, outputTokens, cost, estimated }: Usage,
  t = english,
): string {
  const tokens = plural(inputTokens, 'token', t);
  const input = estimated ? t('about {0} in', tokens) : t('{0} in', tokens);
  return [
    cachedTokens > 0 ? t('{0} ({1}% cached)', input, Math.round((100 * cachedTokens) / inputTokens)) : input,
    t('{0} out', grouped(outputTokens)),
    ...(cost === undefined ? [] : [t('cost {0}', describeCost(cost))]),
  ].join(', ');
}

/** Describes the time still needed, and the cost. Gives tokens if no price is known. */
export function describeForecast({ seconds, tokens, cost }: Forecast, t = english): string {
  const rough = (count: number): string => grouped(Number(count.toPrecision(2)));
  const [least, most] = [describeDuration(seconds.low, t), describeDuration(seconds.high, t)];
  return cost
    ? t('{0} to {1} more, and a cost of {2} to {3}', least, most, describeCost(cost.low), describeCost(cost.high))
    : t('{0} to {1} more, and {2} to {3} tokens', least, most, rough(tokens.low), rough(tokens.high));
}

/** Describes what a role is doing now, with a countdown while it waits to retry its model. The text is not escaped. */
export function describeActivity(
  { spent, activity }: Mission,
  role: Role,
  now: number,
  t = english,
): string | undefined {
  const wait = spent.waits.findLast((each) => each.role === role && each.until > now);
  if (!wait) return activity[role]?.text === 'thinking' ? t('thinking') : activity[role]?.text;
  const seconds = Math.ceil((wait.until - now) / 1000);
  const left =
    String(Math.floor(seconds / 3600)).padStart(2, '0') + new Date(seconds * 1000).toISOString().slice(13, 19);
  return t('trying the model again in {0}: {1}', left.replace(/^(00:)?0?/, ''), wait.reason);
}

function describeCost(cost: number): string {
  return cost.toFixed(cost < 1 ? 4 : 2);
}

export function describeDuration(seconds: number, t = english): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return t('{0} s', Math.round(seconds));
  return minutes < 60 ? t('{0} min', minutes) : t('{0} h {1} min', Math.floor(minutes / 60), minutes % 60);
}

/** Formats a time for a file. It stays in UTC, because files are read on other machines too. */
export function describeTime(at: string): string {
  return `${at.slice(0, 10)} ${at.slice(11, 19)}`;
}
