import { lackOfRoom } from '../../../core/disk';
import { type CheckCommand, type Evidence, runKey, succeeded } from '../../../core/evidence';
import type { StepContext } from '../../../engine/step-context';
import { outputOf } from '../../../platform/store/evidence-files';
import { runFenced } from '../../scope/run/shell/fenced-command';
import { servicesOf } from '../../scope/run/shell/services';
import { needsServices } from '../model/checks';
import { pauseForFault } from './pause-for-fault';
import { recordFault } from './probes';

/** Runs a check or a project command on the current tree, unless there is a reusable result for that tree. */
export async function runOrReuse(context: StepContext, check: CheckCommand, signal: AbortSignal): Promise<Evidence> {
  const { mission, workspace } = context.session;
  const earlier = mission.validation.reusable.get(runKey(check));
  return earlier && earlier.snapshot === (await workspace.snapshot()) ? earlier : runAnew(context, check, signal);
}

export async function runAnew(context: StepContext, check: CheckCommand, signal: AbortSignal): Promise<Evidence> {
  const { mission, workspace, store } = context.session;
  const { kind, subject, command, cwd } = check;
  // Stop the services if they are not needed, since the project's own tests may use their ports.
  if (!needsServices(mission, check)) await servicesOf(context).stop();
  else {
    const fault = await servicesOf(context).start(signal);
    if (fault) return recordFault(context, command, fault);
  }
  const settings = kind === 'command' ? mission.plan.project.settings?.[subject] : undefined;
  const timeoutSeconds = settings?.timeout ?? mission.options.checkSeconds;
  const { evidence } = await runFenced(context, { by: 'runner', command, cwd, timeoutSeconds }, signal);
  // Pause if the disk is full. Otherwise the failure would become a fix, or a baseline failure that hides new ones.
  const lack = !succeeded(evidence) && lackOfRoom(await workspace.disks(), outputOf(store, evidence.id));
  if (lack) throw pauseForFault(context.session, lack);
  return evidence;
}
