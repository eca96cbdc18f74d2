import type { CheckCommand } from '../../../core/evidence';
import type { Snapshot } from '../../../core/snapshot';
import type { StepContext } from '../../../engine/step-context';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import type { ProofPlan } from '../../proof/schema/proof';
import type { ProofPlace } from '../schema/rehearsal';
import { withFolder } from './in-folder';
import { saveIgnored, withCheckoutAt } from './open-checkout';
import { planOnce } from './plan-once';
import { rehearse } from './rehearse';

/**
 * Opens the mission's clean checkout for the length of `action`. `base` is the mission's starting tree. Throws if the
 * mission's proofs run in its folder.
 */
export async function withCheckout<Result>(
  context: StepContext,
  base: Snapshot,
  signal: AbortSignal,
  action: (checkout: Checkout & { handle: number }) => Promise<Result>,
): Promise<Result> {
  const place = await placeOf(context, base, signal);
  if (place.kind === 'folder') throw new Error('This mission has no clean checkout.');
  return withCheckoutAt(context, { base, place }, signal, action);
}

/** Like `withCheckout`, but uses the mission's folder if its proofs run there. That can try only `tree`, which it holds. */
export async function withCheckoutOrFolder<Result>(
  context: StepContext,
  { base, tree }: { base: Snapshot; tree: Snapshot },
  signal: AbortSignal,
  action: (checkout: Checkout) => Promise<Result>,
): Promise<Result> {
  const { kind } = await placeOf(context, base, signal);
  return kind === 'folder' ? withFolder(context, tree, signal, action) : withCheckout(context, base, signal, action);
}

/** Returns the plan that decides these checks in the mission's checkout, on the change from `base` to `tree`. */
export async function planFor(
  context: StepContext,
  { base, tree, checks }: { base: Snapshot; tree: Snapshot; checks: CheckCommand[] },
  signal: AbortSignal,
): Promise<ProofPlan> {
  return planOnce(context.session, { place: await placeOf(context, base, signal), checks, trees: [base, tree] });
}

/** Returns where the mission's proofs run. None is chosen yet before the first rehearsal, or if 0.1.0 began the mission. */
export async function placeOf(context: StepContext, base: Snapshot, signal: AbortSignal): Promise<ProofPlace> {
  const { session } = context;
  const { validation } = session.mission;
  if (validation.place) return validation.place;
  const place = validation.baseline ? (await rehearse(context, base, signal)).place : await saveIgnored(context, base);
  session.record({ type: 'proof_place_chosen', place });
  return place;
}
