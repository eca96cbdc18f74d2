import { describeOffline } from '../addons/remote/schema/state';
import type { Mission } from '../core/mission';
import type { Status } from '../core/status';
import { describeAwaitedSaves } from '../features/scope/model/fence/policy';
import { describeQuestion, isLeftToYes } from './questions';

/** Returns the status that every screen shows, with the reason for it in words. */
export function statusOf(mission: Mission): { status: Status; reason?: string } {
  if (mission.proof) return { status: 'done' };
  if (mission.halt) return { status: mission.halt.status, reason: mission.halt.reason };
  if (mission.question) return { status: 'waiting', reason: describeQuestion(mission.question) };
  const reason = describeOffline(mission.remote) ?? describeAwaitedSaves(mission.fence.awaitedSaves);
  if (mission.stage === 'approved') return { status: 'running', ...(reason && { reason }) };
  return { status: 'planning', reason: reason ?? 'Master is writing the plan.' };
}

/** Like `statusOf`, but reports `running` for a question that `--yes` answers in the runner's next step. */
export function unattendedStatusOf(mission: Mission): ReturnType<typeof statusOf> {
  const { question } = mission;
  const summary = statusOf(mission);
  return summary.status === 'waiting' && question && isLeftToYes(mission, question) ? { status: 'running' } : summary;
}

export function isWorkDue(mission: Mission): boolean {
  return ['planning', 'running'].includes(statusOf(mission).status);
}

/** True if the runner died while it still had work to do. */
export function isInterrupted(mission: Mission, runnerPid: number | null): boolean {
  return runnerPid === null && isWorkDue(mission) && !mission.isQueued;
}

/** True if the owner answered a question, or asked for more work, while no runner was alive. */
export function isReadyToResume(mission: Mission, runnerPid: number | null): boolean {
  return runnerPid === null && isWorkDue(mission) && !isInterrupted(mission, runnerPid);
}
