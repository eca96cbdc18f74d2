import { statusOf } from '../../../app/status';
import { missionFile } from '../../../core/agent-folder';
import { describeEnding, succeeded } from '../../../core/evidence';
import { assertDefined, type Mission } from '../../../core/mission';
import type { StepContext } from '../../../engine/step-context';
import { oneLine } from '../../../lib/text';
import { messageOf } from '../../../lib/user-error';
import { within } from '../../../platform/workspace/timeout';
import { commandEnvironment } from '../../scope/run/shell/environment';
import { runFenced } from '../../scope/run/shell/fenced-command';
import { notifies, NOTIFY_SECONDS } from '../schema/hook';
import type { HookOutcome, HookRun } from '../schema/state';

/** How long a notifying hook waits for the mission's pages to be written. A running command can delay them. */
const PAGES_MS = 2000;

type Result = Omit<HookOutcome, 'on'> & { seconds: number };

/** Executes one hook run. A run that an earlier runner started is recorded as interrupted, and is not repeated. */
export async function hook(context: StepContext, id: string, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const hookRun = assertDefined(
    session.mission.hooks.pendingRuns.find((each) => each.id === id),
    `hook run ${id}`,
  );
  const which = { id, name: hookRun.hook.name, on: hookRun.hook.on };
  if (hookRun.hasStarted) return session.record({ type: 'hook_interrupted', ...which });
  session.record({ type: 'hook_started', ...which });
  const result = await (notifies(hookRun.hook) ? notify : runOnTree)(context, hookRun, signal).catch(
    (error: unknown): Result | undefined =>
      signal.aborted ? undefined : { passed: false, seconds: 0, ending: `could not be run: ${messageOf(error)}` },
  );
  session.record(result ? { type: 'hook_finished', ...which, ...result } : { type: 'hook_interrupted', ...which });
}

async function runOnTree(context: StepContext, hookRun: HookRun, signal: AbortSignal): Promise<Result> {
  const { mission } = context.session;
  const { run: command, timeout: timeoutSeconds = mission.options.checkSeconds } = hookRun.hook;
  const input = inputFor(mission, hookRun);
  const { evidence } = await runFenced(context, { by: 'runner', command, timeoutSeconds, input }, signal);
  const { id, seconds } = evidence;
  return { passed: succeeded(evidence), seconds, ending: describeEnding(evidence), evidence: id };
}

/**
 * Runs a notifying hook in the owner's folder, with no sandbox and no change tracking, so that it is independent of the
 * agents' commands.
 */
async function notify(context: StepContext, hookRun: HookRun, signal: AbortSignal): Promise<Result> {
  const { session } = context;
  const { run: command, timeout: timeoutSeconds = NOTIFY_SECONDS.usual } = hookRun.hook;
  // Flush the pages first, since the hook may send the report or the status page.
  await within(PAGES_MS, session.files.flush(), signal);
  const { exitCode, timedOut, seconds, output } = await session.home.run(
    {
      command,
      timeoutSeconds,
      input: inputFor(session.mission, hookRun),
      ...commandEnvironment(session, 'runner', false),
      // Such a hook has the owner's rights, and needs their tokens to send a message.
      access: { allowed: ['*'] },
    },
    signal,
  );
  const passed = exitCode === 0;
  const said = passed ? '' : oneLine((await context.secretLines())(output).trimEnd().slice(-300));
  const ending = timedOut ? `was ended at its deadline, after ${timeoutSeconds} s` : `exited with ${exitCode}`;
  return { passed, seconds, ending: said ? `${ending}: ${said}` : ending };
}

function inputFor(mission: Mission, { hook: { on }, trigger }: HookRun): string {
  const { id, plan } = mission;
  const about = { mission: id, title: plan.goal.title, folder: missionFile(id, ''), ...statusOf(mission) };
  return `${JSON.stringify({ event: on, ...about, ...trigger })}\n`;
}
