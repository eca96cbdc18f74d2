import type { Evidence } from '../../../core/evidence';
import type { StepContext } from '../../../engine/step-context';
import { LONGEST_TIMER_MS, within } from '../../../platform/workspace/timeout';
import { changeTrackerOf } from './change-tracker';
import { type FencedCommand, RunningCommand } from './running-command';
import { servicesOf } from './services';

const HOLD_MS = 2000;

/** Runs a command, holds what it changed against the scope, and records the result as evidence. */
export async function runFenced(
  context: StepContext,
  fenced: FencedCommand,
  signal: AbortSignal,
): Promise<{ evidence: Evidence; notices: string[] }> {
  const running = await startFenced(context, fenced, signal);
  const evidence = await within(LONGEST_TIMER_MS, running.result, signal);
  if (evidence) return { evidence, notices: evidence.notices ?? [] };
  await running.interrupt();
  throw signal.reason;
}

/** The signal only keeps it from starting. */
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
  // Where a command can reach `.agent/`, Longhaul's own writes there wait a moment, which spares most the comparing.
  const release = confined ? undefined : await session.files.hold();
  const started = changeTrackerOf(session)
    .begin({ by, command, besideServices: servicesOf(context).areRunning }, confined)
    .then((suspect) => new RunningCommand(session, fenced, suspect, confined, secretLines));
  if (release) started.then(({ result }) => within(HOLD_MS, result)).then(release, release);
  return started;
}
