import type { Evidence } from '../../../../core/evidence';
import type { StepContext } from '../../../../engine/step-context';
import { LONGEST_TIMER_MS, within } from '../../../../platform/workspace/timeout';
import { changeTrackerOf } from '../tracking/change-tracker';
import { CheckoutTracker } from '../tracking/checkout-tracker';
import { inOrder } from './quiet';
import { type FencedCommand, RunningCommand } from './running-command';
import { servicesOf } from './services';

const HOLD_MS = 2000;

/** Runs a command to its end, checks its changes against the scope, and records the result as evidence. */
export async function runFenced(
  context: StepContext,
  fenced: FencedCommand,
  signal: AbortSignal,
): Promise<{ evidence: Evidence; notices: string[] }> {
  const running = await inOrder(context.session, () => startFenced(context, fenced, signal));
  const evidence = await within(LONGEST_TIMER_MS, running.result, signal);
  if (evidence) return { evidence, notices: evidence.notices ?? [] };
  await running.interrupt();
  throw signal.reason;
}

/** Aborting `signal` cancels the command only before it starts. It does not stop a running command. */
export async function startFenced(
  context: StepContext,
  fenced: FencedCommand,
  signal: AbortSignal,
): Promise<RunningCommand> {
  const { session } = context;
  const { by, command } = fenced;
  const confined = context.sandbox !== null && !fenced.unconfined;
  const secretLines = await context.secretLines();
  signal.throwIfAborted();
  if (fenced.checkout) {
    const tracked = new CheckoutTracker(session, fenced.checkout).begin({ by, command });
    return new RunningCommand(session, fenced, tracked, context.sandbox !== null, secretLines);
  }
  // An unsandboxed command can write to `.agent/`. Longhaul delays its own writes there by up to `HOLD_MS`, so that
  // most commands finish first and the two need not be told apart.
  const release = confined ? undefined : await session.files.hold();
  const started = changeTrackerOf(session)
    .begin({ by, command, besideServices: servicesOf(context).areRunning }, confined)
    .then((tracked) => new RunningCommand(session, fenced, tracked, confined, secretLines));
  if (release) started.then(({ result }) => within(HOLD_MS, result)).then(release, release);
  return started;
}
