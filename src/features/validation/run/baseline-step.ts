import { allChecks } from '../../../core/checks';
import { describeEnding, succeeded } from '../../../core/evidence';
import type { StepContext } from '../../../engine/step-context';
import { UserError } from '../../../lib/user-error';
import { treesOf } from '../../../platform/workspace/checkout/through-workspace';
import { digestOfRuns, isNewProject, rehearse } from './rehearse';
import { installInWorkTree } from './run-check';
import { saveTimings } from './timings';

const MAX_TIMINGS = 500;

/**
 * Records how the commands and checks end before any work, so that old failures are not blamed on the mission. It pins
 * where the proofs run. Of the rehearsal's runs, it repeats only those that the owner's edits have outdated.
 */
export async function baseline(context: StepContext, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission, workspace } = session;
  // A new worktree has none of the installed packages of the owner's folder.
  const install = mission.place && (await installInWorkTree(context, signal));
  if (install && !succeeded(install) && !isNewProject(await workspace.files())) {
    throw new UserError(
      `The install command ${describeEnding(install)} in the new worktree. "longhaul evidence ${install.id}" shows why.`,
    );
  }
  const [snapshot, commit] = [await workspace.snapshot(), await treesOf(workspace).headCommit()];
  const earlier = mission.validation.rehearsal;
  // A person may have changed ignored files or the machine before they approved.
  const isCurrent =
    mission.planning.isUnread &&
    earlier?.snapshot === snapshot &&
    earlier.digest === digestOfRuns(mission, allChecks(mission));
  const rehearsal = isCurrent ? earlier : await rehearse(context, snapshot, signal);
  signal.throwIfAborted();
  if (!isCurrent) session.record({ type: 'rehearsal_finished', rehearsal });
  saveTimings(session.repository.commonDir, Object.fromEntries([...mission.validation.timings].slice(-MAX_TIMINGS)));
  session.record({ type: 'baseline_recorded', snapshot, commit, trials: rehearsal.trials });
}
