import type { Snapshot } from '../../../core/snapshot';
import { DeferredToolCall } from '../../../engine/agent/tool';
import type { StepContext } from '../../../engine/step-context';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import { checkoutOf } from '../../../platform/workspace/checkout/through-workspace';
import { PortInUseError } from '../../proof/run/experiments';
import { allowedHosts } from '../../scope/model/hosts';
import { AGENT_MARK } from '../../scope/run/shell/agent-mark';
import { proofPlanOf } from '../model/proof-plan';
import type { ProofPlace } from '../schema/rehearsal';
import { isOwnersInstall, recordInstallHosts } from './plan-hosts';

/** `base` is the mission's starting tree. */
export interface CheckoutChoice {
  base: Snapshot;
  place: ProofPlace;
}

/**
 * Opens a clean checkout for the length of `action`. It belongs to the owner's folder even if the mission has a worktree,
 * since that is where the environments and ignored files come from.
 */
export async function withCheckoutAt<Result>(
  { session, sandbox }: StepContext,
  { base, place }: CheckoutChoice,
  signal: AbortSignal,
  action: (checkout: Checkout & { handle: number }) => Promise<Result>,
): Promise<Result> {
  const { mission, home, provider } = session;
  const { install: command } = proofPlanOf(mission, place);
  const timeoutSeconds = mission.plan.project.settings?.install?.timeout ?? mission.options.checkSeconds;
  const isPlanning = mission.stage !== 'approved' && sandbox !== null;
  const learnsHosts = isPlanning && command !== undefined && (await isOwnersInstall(session));
  const checkout = await checkoutOf(
    home,
    {
      base,
      install: command === undefined ? undefined : { command, timeoutSeconds, learnsHosts },
      hosts: allowedHosts(mission),
      ignored: 'saved',
      allowSecrets: mission.options.allowSecrets,
      env: { [AGENT_MARK]: provider.repository.commonDir },
      allowWrite: mission.options.allowWrite,
      sandbox: sandbox === null ? 'off' : 'required',
    },
    signal,
  );
  const switchTo: Checkout['switchTo'] = async (...args) => {
    const switched = await checkout.switchTo(...args);
    if (isPlanning) recordInstallHosts(session, switched.hosts ?? {});
    return switched;
  };
  try {
    return await action({ ...checkout, switchTo });
  } catch (error) {
    if (!(error instanceof PortInUseError)) throw error;
    session.record({ type: 'mission_blocked', reason: error.message });
    throw new DeferredToolCall();
  } finally {
    await checkout.close();
  }
}

/** Replaces the mission's copy of the ignored files with the present ones, and returns the place that results. */
export async function saveIgnored({ session }: StepContext, base: Snapshot, all = false): Promise<ProofPlace> {
  const saved = await session.home.saveIgnored({ base, copy: session.mission.options.copy, all });
  if ('refused' in saved) return { kind: 'folder', reason: saved.refused };
  return { kind: 'checkout', digest: saved.digest, names: saved.names, hasAllIgnored: all || undefined };
}
