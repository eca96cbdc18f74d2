import { allChecks } from '../../../core/checks';
import type { EventOf } from '../../../core/events';
import { describeEnding, succeeded } from '../../../core/evidence';
import type { Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { UserError } from '../../../lib/user-error';
import { outputFolders } from '../../scope/model/generated-paths';
import { servicesOf } from '../../scope/run/shell/services';
import { installCheck } from '../model/proving';
import { runOrReuse } from './run-check';
import { saveTimings } from './timings';

const MAX_TIMINGS = 500;

/** Runs the project's commands and the checks before any work, so that old failures are not blamed on the mission. */
export async function baseline(context: StepContext, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const install = installCheck(session.mission.plan.project);
  // A new worktree has none of the installed packages of the owner's folder.
  if (session.mission.place && install) {
    const evidence = await runOrReuse(context, install, signal);
    if (!succeeded(evidence)) {
      throw new UserError(
        `The install command ${describeEnding(evidence)} in the new worktree. "longhaul evidence ${evidence.id}" shows why.`,
      );
    }
  }
  const checks: EventOf<'baseline_recorded'>['trials'] = [];
  await servicesOf(context).during(async () => {
    for (const check of allChecks(session.mission)) {
      const evidence = await runOrReuse(context, check, signal);
      checks.push({ trial: check, evidence: evidence.id, passed: succeeded(evidence) });
    }
  });
  saveTimings(
    session.repository.commonDir,
    Object.fromEntries([...session.mission.validation.timings].slice(-MAX_TIMINGS)),
  );
  const snapshot = await session.workspace.snapshot();
  await recordOutputFolders(session, snapshot);
  session.record({ type: 'baseline_recorded', snapshot, trials: checks });
}

async function recordOutputFolders(session: Session, end: Snapshot): Promise<void> {
  const { mission, workspace } = session;
  const start = [...mission.evidence.values()].find(({ by }) => by === 'runner')?.snapshot;
  if (!start || mission.fence.generatedPaths.size === 0) return;
  const added = (await workspace.changes(start, end)).filter(({ kind }) => kind === 'added').map(({ path }) => path);
  const paths = outputFolders(
    new Set(added.filter((path) => mission.fence.generatedPaths.has(path))),
    await workspace.files(),
  );
  if (paths.length > 0) session.record({ type: 'files_churned', paths });
}
