import type { EventOf } from '../../domain/events';
import { describeEnding, succeeded } from '../../domain/evidence';
import { installTrial } from '../../domain/proving';
import { Refusal } from '../../domain/refusal';
import { allTrials } from '../../domain/trials';
import { saveTimings } from '../../store/timings';
import { tryOut } from '../proof/trial';
import type { Run } from '../run';

const MAX_TIMINGS = 500;

/** Records how the project's commands and the checks fare before any work, so that an old failure is not blamed on the mission. */
export async function baseline(run: Run, signal: AbortSignal): Promise<void> {
  const { session } = run;
  const install = installTrial(session.mission.plan.project);
  // A new worktree has none of the installed packages of the owner's folder.
  if (session.mission.place && install) {
    const evidence = await tryOut(run, install, signal);
    if (!succeeded(evidence)) {
      throw new Refusal(
        `The install command ${describeEnding(evidence)} in the new worktree. "longhaul evidence ${evidence.id}" shows why.`,
      );
    }
  }
  const trials: EventOf<'baseline_recorded'>['trials'] = [];
  await run.services.during(async () => {
    for (const trial of allTrials(session.mission)) {
      const evidence = await tryOut(run, trial, signal);
      trials.push({ trial, evidence: evidence.id, passed: succeeded(evidence) });
    }
  });
  saveTimings(session.repository.commonDir, Object.fromEntries([...session.mission.timings].slice(-MAX_TIMINGS)));
  session.record({ type: 'baseline_recorded', snapshot: await session.workspace.snapshot(), trials });
}
