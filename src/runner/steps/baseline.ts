import { describeEnding, succeeded } from '../../domain/evidence';
import { Refusal } from '../../domain/refusal';
import { projectTrials } from '../../domain/validation';
import type { Run } from '../run';
import { tryOut } from '../trial';

/** Records how the project's commands fare before any work, so that an old failure is not blamed on the mission. */
export async function baseline(run: Run, signal: AbortSignal): Promise<void> {
  const { session } = run;
  const { install } = session.mission.plan.project.commands;
  // A new worktree has none of the installed packages of the owner's folder.
  if (session.mission.place && install) {
    const evidence = await tryOut(run, { kind: 'command', subject: 'install', command: install }, signal);
    if (!succeeded(evidence)) {
      throw new Refusal(
        `The install command ${describeEnding(evidence)} in the new worktree. "longhaul evidence ${evidence.id}" shows why.`,
      );
    }
  }
  const commands = [];
  for (const trial of projectTrials(session.mission.plan.project)) {
    const evidence = await tryOut(run, trial, signal);
    commands.push({ name: trial.subject, evidence: evidence.id, passed: succeeded(evidence) });
  }
  session.record({ type: 'baseline_recorded', snapshot: await session.workspace.snapshot(), commands });
}
