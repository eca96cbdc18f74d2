import type { CheckCommand } from '../../../core/evidence';
import type { Snapshot } from '../../../core/snapshot';
import type { StepContext } from '../../../engine/step-context';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import type { ProofPlan } from '../../proof/schema/proof';
import type { ProofPlace } from '../schema/rehearsal';
import { saveIgnored, withCheckoutAt } from './open-checkout';
import { planOnce } from './plan-once';
import { rehearse } from './rehearse';

/** Opens the mission's clean checkout for the length of `action`. `base` is the mission's starting tree. */
export async function withCheckout<Result>(
  context: StepContext,
  base: Snapshot,
  signal: AbortSignal,
  action: (checkout: Checkout & { handle: number }) => Promise<Result>,
): Promise<Result> {
  return withCheckoutAt(context, { base, place: await placeOf(context, base, signal) }, signal, action);
}

/** Returns the plan that decides these checks in the mission's checkout, on the change from `base` to `tree`. */
export async function planFor(
  context: StepContext,
  { base, tree, checks }: { base: Snapshot; tree: Snapshot; checks: CheckCommand[] },
  signal: AbortSignal,
): Promise<ProofPlan> {
  return planOnce(context.session, { place: await placeOf(context, base, signal), checks, trees: [base, tree] });
}

/** No place is chosen yet before the first rehearsal, or in a mission that 0.1.0 began. */
async function placeOf(context: StepContext, base: Snapshot, signal: AbortSignal): Promise<ProofPlace> {
  const { session } = context;
  const { validation } = session.mission;
  if (validation.place) return validation.place;
  const place = validation.baseline ? (await rehearse(context, base, signal)).place : await saveIgnored(context, base);
  session.record({ type: 'proof_place_chosen', place });
  return place;
}
