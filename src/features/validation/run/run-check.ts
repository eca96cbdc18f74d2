import { lackOfRoom } from '../../../core/disk';
import { type Evidence, runKey, succeeded, type Trial } from '../../../core/evidence';
import { needsServices } from '../../../core/checks';
import { outputOf } from '../../../platform/store/evidence-files';
import { runFenced } from '../../scope/run/fenced-command';
import { hindered } from '../../../engine/hindrance';
import type { Run } from '../../../engine/step-context';
import { recordFault } from './probes';

/** The result of a check or a project command on the present tree. One that this tree already has is used again. */
export async function tryOut(run: Run, trial: Trial, signal: AbortSignal): Promise<Evidence> {
  const { mission, workspace } = run.session;
  const earlier = mission.reusable.get(runKey(trial));
  return earlier && earlier.snapshot === (await workspace.snapshot()) ? earlier : runAnew(run, trial, signal);
}

export async function runAnew(run: Run, trial: Trial, signal: AbortSignal): Promise<Evidence> {
  const { mission, workspace, store } = run.session;
  const { kind, subject, command, cwd } = trial;
  // The project's own tests may want the services' ports.
  if (!needsServices(mission, trial)) await run.services.stop();
  else {
    const fault = await run.services.start(signal);
    if (fault) return recordFault(run, command, fault);
  }
  const settings = kind === 'command' ? mission.plan.project.settings?.[subject] : undefined;
  const timeoutSeconds = settings?.timeout ?? mission.options.checkSeconds;
  const { evidence } = await runFenced(run, { by: 'runner', command, cwd, timeoutSeconds }, signal);
  // Otherwise a full disk would become a fix, or an old failure behind which a new one could hide.
  const lack = !succeeded(evidence) && lackOfRoom(await workspace.disks(), outputOf(store, evidence.id));
  if (lack) throw hindered(run.session, lack);
  return evidence;
}
