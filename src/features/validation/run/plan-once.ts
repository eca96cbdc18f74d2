import type { CheckCommand } from '../../../core/evidence';
import type { Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import { treesOf } from '../../../platform/workspace/checkout/through-workspace';
import { runOnceEach } from '../../proof/run/command-files';
import type { ProofPlan } from '../../proof/schema/proof';
import { narrowed, proofPlanOf } from '../model/proof-plan';
import type { ProofPlace } from '../schema/rehearsal';

/**
 * Returns the plan that decides these checks, in which no command repeats another. Repeats are taken out of the whole
 * plan, so that a command is the same at a handoff, a milestone and the gate, and its runs can be reused.
 */
export async function planOnce(
  { mission, home }: Session,
  { place, checks, trees }: { place: ProofPlace; checks: CheckCommand[]; trees: Snapshot[] },
): Promise<ProofPlan> {
  const whole = proofPlanOf(mission, place);
  if (whole.commands.length < 2) return narrowed(whole, checks);
  return narrowed(await runOnceEach(whole, treesOf(home), ...new Set(trees)), checks);
}
