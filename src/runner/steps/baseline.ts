import { projectTrials } from '../../domain/validation';
import type { Run } from '../run';
import { tryOut } from '../trial';

/** Records how the project's commands fare before any work, so that an old failure is not blamed on the mission. */
export async function baseline(run: Run, signal: AbortSignal): Promise<void> {
  const { session } = run;
  const commands = [];
  for (const trial of projectTrials(session.mission.plan.project)) {
    commands.push({ name: trial.subject, evidence: (await tryOut(run, trial, signal)).id });
  }
  session.record({ type: 'baseline_recorded', snapshot: await session.workspace.snapshot(), commands });
}
