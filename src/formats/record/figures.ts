import { totalUsage } from '../../domain/budget';
import type { Role, Usage } from '../../domain/conversation';
import type { Mission } from '../../domain/mission';
import { isAdded } from '../../domain/queue';
import type { Forecast } from '../../domain/spending/events';
import { tally } from '../../domain/status';
import { grouped, plural } from '../../domain/text';

export function describeProgress(mission: Mission): string {
  const { features, assertions } = tally(mission);
  if (features.total === 0) return 'No plan yet';
  const added = mission.features.filter(({ id, status }) => status !== 'cancelled' && isAdded(mission, id)).length;
  return (
    `${features.finished} of ${plural(features.total, 'feature')} completed${added > 0 ? ` (${added} added on the way)` : ''}, ` +
    `${assertions.finished} of ${plural(assertions.total, 'assertion')} passed${mission.waivers.size > 0 ? `, ${mission.waivers.size} waived` : ''}`
  );
}

export function describeSpending(mission: Mission): string {
  const { milliseconds, steps, editorRequests } = mission.spent;
  const requests = editorRequests > 0 ? `${plural(editorRequests, 'request')} to the editor's models, ` : '';
  return `${describeDuration(milliseconds / 1000)}, ${requests}${plural(steps, 'step')}, ${describeUsage(totalUsage(mission))}`;
}

export function describeUsage({ inputTokens, cachedTokens, outputTokens, cost, estimated }: Usage): string {
  const cached = cachedTokens > 0 ? ` (${Math.round((100 * cachedTokens) / inputTokens)}% cached)` : '';
  return [
    `${estimated ? 'about ' : ''}${plural(inputTokens, 'token')} in${cached}`,
    `${grouped(outputTokens)} out`,
    ...(cost === undefined ? [] : [`cost ${describeCost(cost)}`]),
  ].join(', ');
}

/** The time still to go, and the cost or, where none is known, the tokens. */
export function describeForecast({ seconds, tokens, cost }: Forecast): string {
  const rough = (count: number): string => count.toLocaleString('en-US', { maximumSignificantDigits: 2 });
  const spending = cost
    ? `a cost of ${describeCost(cost.low)} to ${describeCost(cost.high)}`
    : `${rough(tokens.low)} to ${rough(tokens.high)} tokens`;
  return `${describeDuration(seconds.low)} to ${describeDuration(seconds.high)} more, and ${spending}`;
}

/** What a role is doing at this moment. While it waits for its model, that is a countdown. The text is not escaped. */
export function describeActivity({ spent, activity }: Mission, role: Role, now: number): string | undefined {
  const wait = spent.waits.findLast((each) => each.role === role && each.until > now);
  if (!wait) return activity[role]?.text;
  const left = new Date(Math.ceil((wait.until - now) / 1000) * 1000).toISOString().slice(11, 19);
  return `trying the model again in ${left.replace(/^(00:)?0?/, '')}: ${wait.reason}`;
}

function describeCost(cost: number): string {
  return cost.toFixed(cost < 1 ? 4 : 2);
}

export function describeDuration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Files are read on other machines too, so their times are in UTC. */
export function describeTime(at: string): string {
  return `${at.slice(0, 10)} ${at.slice(11, 19)}`;
}
