import { allChecks } from '../checks';
import type { Mission } from '../mission';
import { milestonesOf } from '../plan';
import { isWaiting } from '../queue';
import { totalUsage } from './budget';
import type { Forecast } from './events';
import type { Amount } from './state';

/**
 * Forecasts the rest of the mission, from the first slice's review until no features remain. Each feature counts as an
 * average slice, and each open milestone and the gate as an average validation. The range is a rule of thumb that
 * narrows as slices finish.
 */
export function forecastOf(mission: Mission): Forecast | undefined {
  const { slice: slices, validation: validations } = mission.spent.samples;
  const features = mission.features.filter((feature) => isWaiting(mission, feature)).length;
  if (!mission.review.calibration || slices.length === 0 || features === 0) return undefined;
  const proofs = milestonesOf(mission.plan.features).filter((each) => !mission.validation.sealed.has(each)).length + 1;
  const slice = meanOf(slices);
  const validation = validations.length > 0 ? meanOf(validations) : firstValidation(mission, slice);
  const spread = 1 + 2 / Math.sqrt(slices.length);
  const rangeOf = (key: keyof Amount, round: (value: number) => number): Forecast['seconds'] => {
    const likely = features * slice[key] + proofs * validation[key];
    return { low: round(likely / spread), high: round(likely * spread) };
  };
  return {
    seconds: rangeOf('seconds', Math.round),
    tokens: rangeOf('tokens', Math.round),
    ...(totalUsage(mission).cost !== undefined && { cost: rangeOf('cost', (cost) => Number(cost.toPrecision(3))) }),
  };
}

/** Estimates a validation before any has been measured: its commands, plus a review that costs half a slice. */
function firstValidation(mission: Mission, { seconds, tokens, cost }: Amount): Amount {
  const commands = [...new Set(allChecks(mission).map(({ command }) => command))];
  const testing = commands.reduce((sum, command) => sum + (mission.validation.timings.get(command) ?? 0), 0);
  return { seconds: testing + seconds / 2, tokens: tokens / 2, cost: cost / 2 };
}

function meanOf(amounts: Amount[]): Amount {
  const mean = (key: keyof Amount): number => amounts.reduce((sum, each) => sum + each[key], 0) / amounts.length;
  return { seconds: mean('seconds'), tokens: mean('tokens'), cost: mean('cost') };
}
