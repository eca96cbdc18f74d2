import { english, plural } from '../../lib/text';
import { featuresOf, type Mission } from '../mission';
import { modelOf } from '../models/role-models';
import { isUnfinished } from '../plan';
import { costAt, costCapOf, dollars, priceOf, totalUsage } from './budget';

/**
 * The tokens that one feature takes, with its reviews and its part of the validations. `low` is the mean of a small
 * mission in which nothing failed. `high` is an assumption: 40 requests of 60,000 tokens. See docs/how-to/control-the-cost.md.
 */
const PER_FEATURE = { low: { input: 33_000, output: 1700 }, high: { input: 2_400_000, output: 40_000 } };
const CACHED_SHARE = 0.8;
const ROLE_SHARES = [
  ['development', 2 / 3],
  ['acceptance', 1 / 3],
] as const;

/** Estimates the whole mission's cost from its plan alone. Returns undefined unless both working roles have a price. */
export function estimateCost(mission: Mission): { low: number; high: number } | undefined {
  const features = featuresOf(mission).filter(isUnfinished).length;
  if (features === 0) return undefined;
  const { cost: spent = 0 } = totalUsage(mission);
  const range = { low: spent, high: spent };
  for (const [role, share] of ROLE_SHARES) {
    const price = priceOf(mission, modelOf(mission, role) ?? '');
    if (!price) return undefined;
    for (const end of ['low', 'high'] as const) {
      const { input: inputTokens, output: outputTokens } = PER_FEATURE[end];
      range[end] +=
        features * share * costAt({ inputTokens, cachedTokens: inputTokens * CACHED_SHARE, outputTokens }, price);
    }
  }
  return range;
}

/** States the estimate and the cap, for the owner who approves the plan. Returns nothing if there is no estimate. */
export function costWarnings(mission: Mission, t = english): string[] {
  const [range, cap] = [estimateCost(mission), costCapOf(mission)];
  if (!range) return [];
  const rough = (cost: number): string => dollars(Number(Math.max(cost, 0.01).toPrecision(2)));
  const estimate = t('Estimated cost: {0} to {1}.', rough(range.low), rough(range.high));
  if (cap === undefined) return [estimate];
  return [
    estimate,
    range.high > cap
      ? t('The mission pauses at {0}, which it may reach.', dollars(cap))
      : t('The mission pauses at {0}.', dollars(cap)),
  ];
}

/** Like `costWarnings`, with the method, or else the reason why there is no estimate. */
export function costTerms(mission: Mission): string[] {
  const [warnings, cap] = [costWarnings(mission), costCapOf(mission)];
  if (warnings.length > 0)
    return [
      warnings.join(' '),
      'The low end is a measured mission in which nothing failed. The high end assumes 40 long requests for each feature.',
    ];
  const capped = cap === undefined ? '' : ` The cap of ${dollars(cap)} counts only what is priced or reported.`;
  const tokens = `The mission pauses after ${plural(mission.options.maxTokens, 'token')}.`;
  return [`No estimate: Development or Acceptance has no known price.${capped} ${tokens}`];
}
