import type { Evidence, Trial } from '../domain/evidence';
import { runFenced } from './fence/fenced-command';
import type { Run } from './run';

/** The result of a check or a project command on the present tree. One that this tree already has is used again. */
export async function tryOut(run: Run, { command }: Trial, signal: AbortSignal): Promise<Evidence> {
  const { mission, workspace } = run.session;
  const earlier = mission.reusable.get(command);
  if (earlier && earlier.snapshot === (await workspace.snapshot())) return earlier;
  const { evidence } = await runFenced(
    run,
    { by: 'runner', command, timeoutSeconds: mission.options.checkSeconds },
    signal,
  );
  return evidence;
}
