import { startServers } from '../../addons/mcp/run/mcp-tools';
import { onceReached } from '../../addons/remote/run/reach-step';
import { declarationOf } from '../../app/commands';
import type { Failure } from '../../core/evidence';
import { assertDefined, openValidation } from '../../core/mission';
import type { ModelSettings } from '../../core/models/settings';
import { DeferredToolCall } from '../../engine/agent/tool';
import { keepAwake } from '../../engine/keep-awake';
import { openStepContext } from '../../engine/open-step-context';
import { pauseForDiskSpace, reconcile, type ReconcileOptions } from '../../engine/reconciler';
import type { Session } from '../../engine/session';
import type { StepContext } from '../../engine/step-context';
import { watchPitfalls } from '../../features/pitfalls/run/watch-pitfalls';
import { finishInterruptedWork } from '../../features/scope/run/interrupted-work';
import { jobsOf } from '../../features/scope/run/shell/jobs';
import { repairSnapshots } from '../../features/scope/run/snapshots/repair';
import { changeTrackerOf } from '../../features/scope/run/tracking/change-tracker';
import { nextRecovery } from '../../features/supervision/model/patrol/escalation';
import { failuresOf } from '../../features/validation/model/due';
import { browserOf } from '../../features/validation/run/browser-sessions';
import { validate } from '../../features/validation/run/validate-step';
import { messageOf, UserError } from '../../lib/user-error';
import { listingsOf } from '../../platform/models/catalogue/look-up';
import { dropReserve, keepReserve } from '../../platform/store/disk-reserve';
import { CONTRIBUTIONS } from './contributions';
import { serveCommands } from './control-socket';
import { handleCommand } from './handle-command';

/** A safety limit, higher than the number of recovery actions that Acceptance has. */
const MAX_REVIEWS = 10;

/** Runs the mission as far as it can go, and handles the owner's commands meanwhile. Closes the session. */
export async function runMission(session: Session, settings: ModelSettings, how: ReconcileOptions): Promise<void> {
  let isLeaving = false;
  try {
    if (session.mission.proof) return;
    keepReserve(session.store);
    // While the runner exits, commands get no reply. The sender then resends them to the lock's next holder.
    serveCommands(session.lockSocket, (command, sender) =>
      isLeaving ? new Promise(() => undefined) : handleCommand(session, command, sender),
    );
    const context = await onceReached(session, () => beginRunning(session, settings), how.signal);
    if (!context) return;
    const endServers = await startServers(context, how.signal);
    const endings = [
      endServers,
      keepAwake(session),
      watchPitfalls(session),
      () => jobsOf(session).close(),
      () => browserOf(session).close(),
    ];
    await reconcile(context, how).finally(() => Promise.all(endings.map((end) => end())));
  } catch (error) {
    // The disk can also fill up outside a step, as when the snapshots are repaired at the start.
    const pause = !session.mission.proof && pauseForDiskSpace(session, messageOf(error));
    if (!pause) throw error;
    if (!session.mission.halt) session.record(pause);
  } finally {
    isLeaving = true;
    dropReserve(session.store);
    await session.close();
  }
}

async function beginRunning(session: Session, settings: ModelSettings): Promise<StepContext> {
  const [ignoresCase, browser] = await Promise.all([session.workspace.ignoresCase(), session.workspace.browser()]);
  const context = await openStepContext(session, CONTRIBUTIONS, () => settings);
  const unprovable = await repairSnapshots(session);
  const { options } = session.mission;
  const sandbox = options.sandbox === 'off' ? undefined : await session.workspace.sandbox();
  session.record({
    type: 'runner_started',
    pid: process.pid,
    models: settings.models,
    spare: settings.spare,
    listings: listingsOf(settings),
    sandbox: context.sandbox,
    sandboxMissing: sandbox && 'missing' in sandbox ? sandbox.missing : undefined,
    withheld: await session.workspace.withheld(options.allowSecrets),
    ignoresCase,
    browser: 'name' in browser ? browser.name : null,
    system: await session.provider.system(),
  });
  if (unprovable) session.record({ type: 'mission_paused', reason: unprovable, cause: 'fault' });
  await changeTrackerOf(session).pausesForBranch();
  return context;
}

/** Runs the gate once on the present tree, and returns its failures without planning fixes. Closes the session. */
export async function runGate(
  session: Session,
  settings: () => ModelSettings,
  signal: AbortSignal,
): Promise<Failure[]> {
  const { mission } = session;
  try {
    if (!mission.validation.baseline)
      throw new UserError(`Mission ${mission.id} has not begun its work, so the gate has nothing to prove.`);
    serveCommands(session.lockSocket, (command) =>
      declarationOf(command).skipsQueue
        ? handleCommand(session, command)
        : Promise.reject(new UserError('The gate is running. Try again when it has ended.')),
    );
    await session.provider.link?.connection();
    const context = await openStepContext(session, CONTRIBUTIONS, settings);
    const unprovable = await repairSnapshots(session);
    if (unprovable) throw new UserError(unprovable);
    session.record({ type: 'gate_requested' });
    await finishInterruptedWork(session);
    for (let review = 0; review < MAX_REVIEWS; review++) {
      const halt = mission.halt;
      await validate(context, null, signal).catch((error: unknown) => {
        if (!(error instanceof DeferredToolCall)) throw error;
      });
      // The gate reached no verdict, for example because of a busy port, a missing browser or a full disk.
      if (mission.halt && mission.halt !== halt)
        return [{ kind: 'service', subject: 'the gate', text: mission.halt.reason, evidence: [] }];
      const action = nextRecovery(mission);
      if (!openValidation(mission) || action?.type === 'mission_blocked') break;
      if (action) session.record(action);
    }
    const validation = assertDefined(mission.validation.history.at(-1), 'validation');
    return validation.end?.failures ?? failuresOf(mission, validation);
  } finally {
    await session.close();
  }
}
