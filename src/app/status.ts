import { describeOffline } from '../addons/remote/schema/state';
import type { Mission } from '../core/mission';
import type { Status } from '../core/status';
import { describeAwaitedSaves } from '../features/scope/model/fence/policy';
import { describeQuestion, isLeftToYes } from './questions';

export function statusOf(mission: Mission): { status: Status; reason?: string } {
  if (mission.proof) return { status: 'done' };
  if (mission.halt) return { status: mission.halt.status, reason: mission.halt.reason };
  if (mission.question) return { status: 'waiting', reason: describeQuestion(mission.question) };
  const reason = describeOffline(mission.remote) ?? describeAwaitedSaves(mission.fence.awaitedSaves);
  if (mission.stage === 'approved') return { status: 'running', ...(reason && { reason }) };
  return { status: 'planning', reason: reason ?? 'Master is writing the plan.' };
}

/** As `statusOf`, but a question that `--yes` answers is no wait: the runner answers it in its next step. */
export function unattendedStatusOf(mission: Mission): ReturnType<typeof statusOf> {
  const { question } = mission;
  const standing = statusOf(mission);
  return standing.status === 'waiting' && question && isLeftToYes(mission, question) ? { status: 'running' } : standing;
}

export function isWorkDue(mission: Mission): boolean {
  return ['planning', 'running'].includes(statusOf(mission).status);
}

/** The runner ended in the middle of its work. */
export function isInterrupted(mission: Mission, runnerPid: number | null): boolean {
  return runnerPid === null && isWorkDue(mission) && !mission.isQueued;
}

/** The owner answered, or asked for more work, when no runner was alive. */
export function isReadyToResume(mission: Mission, runnerPid: number | null): boolean {
  return runnerPid === null && isWorkDue(mission) && !isInterrupted(mission, runnerPid);
}
