import { dueSteps, isDevelopments, type Step } from '../app/due-steps';
import { lackOfRoom } from '../core/disk';
import type { NewEvent } from '../core/events';
import { messageOf, UserError } from '../lib/user-error';
import { ModelError } from '../platform/models/model';
import { freeBytes } from '../platform/workspace/free-bytes';
import { DeferredToolCall } from './agent/tool';
import { BudgetSpent } from './model-call';
import type { Session } from './session';
import type { StepContext, StepHandler } from './step-context';

const TICK_MS = 1000;
/** A tick that comes this late means that the machine was asleep. */
const SLEEP_MS = 60_000;
/** Normal clock synchronisation moves the time by less than this. */
const SET_BACK_MS = 1000;

export interface ReconcileOptions {
  /** If true, the reconciler keeps running while a question is open. Otherwise it returns. */
  waitsForAnswers: boolean;
  /**
   * Aborting cancels the running steps and makes the reconciler return. The mission can be resumed, as after a crash.
   */
  signal: AbortSignal;
}

/** Starts the steps that are due and cancels those that no longer are. Returns when nothing is running or due. */
export async function reconcile(context: StepContext, { waitsForAnswers, signal }: ReconcileOptions): Promise<void> {
  const { session } = context;
  const { mission, host, exclusiveAccess } = session;
  const running = new Map<string, { step: Step; controller: AbortController; ended: Promise<unknown> }>();
  const failures: unknown[] = [];
  let wake = (): void => undefined;
  let awakeAt = host.now();
  const unsubscribe = session.subscribe(() => wake());
  const timer = setInterval(() => wake(), TICK_MS);
  signal.addEventListener('abort', () => wake());
  exclusiveAccess.onChange = () => {
    wake();
    return Promise.all([...running.values()].map(({ ended }) => ended));
  };
  try {
    for (;;) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const now = host.now();
      if (now - awakeAt > SLEEP_MS) session.record({ type: 'runner_woke', sleptSeconds: (now - awakeAt) / 1000 });
      if (awakeAt - now > SET_BACK_MS) session.record({ type: 'clock_set_back', seconds: (awakeAt - now) / 1000 });
      awakeAt = now;
      const full = !mission.proof && !mission.halt && !mission.question && pauseForDiskSpace(session);
      if (full) session.record(full);

      const isEnding = signal.aborted || failures.length > 0;
      const due = new Map(
        (isEnding || exclusiveAccess.isHeld ? [] : dueSteps(mission, now)).map((step) => [JSON.stringify(step), step]),
      );
      const isHandingOver = (step: Step): boolean => isDevelopments(step) && [...due.values()].some(isDevelopments);
      for (const [key, { step, controller }] of running) if (!due.has(key) && !isHandingOver(step)) controller.abort();
      const isWaiting = waitsForAnswers && !isEnding && mission.question && !mission.halt;
      if (running.size === 0 && due.size === 0 && !isWaiting && !exclusiveAccess.isHeld) break;
      // A cancelled step may still be stopping its processes. No new step starts until it has.
      const isWindingDown = [...running.values()].some(({ controller }) => controller.signal.aborted);
      for (const [key, step] of due) {
        const isTaken = isDevelopments(step) && [...running.values()].some((other) => isDevelopments(other.step));
        if (running.has(key) || isWindingDown || isTaken) continue;
        const controller = new AbortController();
        const ended = attempt(context, step, controller.signal)
          .catch((error: unknown) => failures.push(error))
          .finally(() => {
            running.delete(key);
            wake();
          });
        running.set(key, { step, controller, ended });
        // The decision has been recorded synchronously, so the other steps may no longer be due.
        if (step.kind === 'decide') break;
      }
      await woken;
    }
  } finally {
    clearInterval(timer);
    unsubscribe();
    // Every step and its processes must have ended before the caller releases the lock.
    for (const { controller } of running.values()) controller.abort();
    await Promise.all([...running.values()].map(({ ended }) => ended));
  }
  if (failures.length > 0) throw failures[0];
}

/** Runs a step. If it fails, pauses the mission with the reason. Rejects only if the journal cannot be written. */
async function attempt(context: StepContext, step: Step, signal: AbortSignal): Promise<void> {
  try {
    await perform(context, step, signal);
  } catch (error) {
    if (signal.aborted || error instanceof DeferredToolCall) return;
    context.session.record(pauseForDiskSpace(context.session, messageOf(error)) ?? pauseFor(error));
  }
}

async function perform(context: StepContext, step: Step, signal: AbortSignal): Promise<void> {
  if (step.kind === 'decide') return context.session.record(step.event);
  // TypeScript cannot tell that the handler and the step are of the same kind.
  const handler = context.contributions.steps[step.kind] as StepHandler<Step>;
  await handler(context, step, signal);
}

/** Returns the event that pauses the mission if its disk is full. `failure` is the message of what has just failed. */
export function pauseForDiskSpace(
  { repository: { commonDir: folder } }: Session,
  failure?: string,
): NewEvent | undefined {
  const reason = lackOfRoom([{ folder, freeBytes: freeBytes(folder) }], failure);
  return reason === undefined ? undefined : { type: 'mission_paused', reason, cause: 'fault' };
}

function pauseFor(error: unknown): NewEvent {
  const paused = { type: 'mission_paused', reason: messageOf(error) } as const;
  if (error instanceof BudgetSpent) return { ...paused, cause: 'budget' };
  if (error instanceof ModelError)
    return { ...paused, cause: error.kind === 'configuration' ? 'configuration' : 'model' };
  if (error instanceof UserError) return { ...paused, cause: 'configuration' };
  return {
    ...paused,
    reason: `Longhaul met an error, and can be resumed once it is cleared: ${paused.reason}`,
    cause: 'fault',
  };
}
