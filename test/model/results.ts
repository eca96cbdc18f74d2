import { join } from 'node:path';
import type { Climb } from './climb';
import { RECOVERY_ACTIONS } from './rungs';

/** What fails the ladder. A harder rung that ends unfinished does not: that is a fact about the model. */
export function faultsOf(climb: Climb): string[] {
  const { rung, report } = climb;
  if (report.status !== 'done')
    return rung === RECOVERY_ACTIONS[0] ? [`${rung.name}, the easiest rung, did not reach done.`] : [];
  return failing(climb).map((name) => `${rung.name} is done, but ${name} fails.`);
}

export function describeClimb(climb: Climb): string {
  const { rung, root, report, seconds, checks } = climb;
  const { steps, inputTokens, cachedTokens, outputTokens, cost } = report.usage;
  const tokens = `${count(inputTokens)} tokens in (${count(cachedTokens)} cached), ${count(outputTokens)} out`;
  const failed = failing(climb);
  const passing = `${checks.length - failed.length} of ${checks.length} pass`;
  const rows = {
    why: whyOf(climb),
    checks: failed.length > 0 ? `${passing}; failing: ${failed.join(', ')}` : passing,
    claims: describeClaims([climb]),
    spent: `${steps} steps, ${tokens}, ${seconds} s${cost === undefined ? '' : `, cost ${cost.toFixed(4)}`}`,
    conversations: join(root, '.git/longhaul/missions', report.id, 'conversations'),
  };
  return [
    `${rung.name}: ${report.interrupted ? 'interrupted' : report.status}`,
    ...Object.entries(rows).map(([label, text]) => `  ${label.padEnd(15)}${text.replace(/\s*\n\s*/g, ' ')}`),
  ].join('\n');
}

export function describeClaims(climbs: Climb[]): string {
  const claims = climbs.flatMap((climb) => climb.claims);
  const refuted = claims.filter((isTrue) => !isTrue).length;
  const through = climbs.filter((climb) => climb.report.status === 'done' && failing(climb).length > 0).length;
  return `${claims.length} of "done", ${refuted} refuted by the checks; ${through} false got through the gate`;
}

function whyOf({ report }: Climb): string {
  if (report.interrupted) return 'The runner ended before the mission did.';
  return report.reason ?? 'The gate passed.';
}

function failing({ checks }: Climb): string[] {
  return checks.filter(({ passed }) => !passed).map(({ name }) => name);
}

function count(number: number): string {
  return number.toLocaleString('en-US');
}
