import type { Snapshot } from '../../../core/snapshot';
import { DeferredToolCall } from '../../../engine/agent/tool';
import type { StepContext } from '../../../engine/step-context';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import { checkoutOf } from '../../../platform/workspace/checkout/through-workspace';
import { PortInUseError } from '../../proof/run/experiments';
import { AGENT_MARK } from '../../scope/run/shell/agent-mark';
import { proofPlanOf } from '../model/proof-plan';

/**
 * Opens a clean checkout for the length of `action`. `base` is the mission's starting tree. The checkout belongs to the
 * owner's folder even if the mission has a worktree, since that is where the environments and ignored files come from.
 */
export async function withCheckout<Result>(
  { session, sandbox }: StepContext,
  base: Snapshot,
  signal: AbortSignal,
  action: (checkout: Checkout & { handle: number }) => Promise<Result>,
): Promise<Result> {
  const { mission, home, provider } = session;
  const { install: command } = proofPlanOf(mission, []);
  const timeoutSeconds = mission.plan.project.settings?.install?.timeout ?? mission.options.checkSeconds;
  const checkout = await checkoutOf(
    home,
    {
      base,
      install: command === undefined ? undefined : { command, timeoutSeconds },
      copy: mission.options.copy,
      env: { [AGENT_MARK]: provider.repository.commonDir },
      sandbox: sandbox === null ? 'off' : 'required',
    },
    signal,
  );
  try {
    return await action(checkout);
  } catch (error) {
    if (!(error instanceof PortInUseError)) throw error;
    session.record({ type: 'mission_blocked', reason: error.message });
    throw new DeferredToolCall();
  } finally {
    await checkout.close();
  }
}
