import { questionForOwner } from '../../../app/questions';
import { unattendedStatusOf } from '../../../app/status';
import { describeProgress } from '../../../core/figures';
import type { Mission } from '../../../core/mission';
import { totalUsage } from '../../../core/spending/budget';
import { hasEnded } from '../../../core/status';
import { reproductionOf } from '../../threads/model/reproduction';
import type { MissionSummary } from '../model/router-input';

/** Reduces a mission's state to what the router's decisions need. */
export function summarizeMission(mission: Mission, runnerPid: number | null): MissionSummary {
  const { status, reason } = unattendedStatusOf(mission);
  const question = mission.proof || mission.halt ? undefined : questionForOwner(mission)?.seq;
  const { inputTokens, outputTokens, cost = 0 } = totalUsage(mission);
  return {
    status,
    hasRunner: runnerPid !== null,
    isOffline: mission.remote.offline !== undefined,
    mark: markOf(mission, question),
    question,
    stoppedAt: status === 'stopped' ? mission.threads.halted?.at : undefined,
    pausedForModelAt: isPausedForModel(mission) ? mission.threads.halted?.at : undefined,
    reason,
    progress: `${describeProgress(mission)}.`,
    spent: { tokens: inputTokens + outputTokens, cost },
    hasReproduced: reproductionOf(mission) !== undefined,
    returned: returnedBy(mission),
  };
}

function isPausedForModel({ halt }: Mission): boolean {
  return halt?.status === 'paused' && (halt.cause === 'model' || halt.cause === 'configuration');
}

function returnedBy(mission: Mission): MissionSummary['returned'] {
  const returned = new Map<string, { how: 'handed_back' | 'unread'; reason: string }>();
  for (const { key, state, reason = '', isOpening } of mission.threads.arrivals) {
    if (state === 'handed_back' || state === 'refused') returned.set(key, { how: 'handed_back', reason });
    else if (state === 'unread' && !isOpening && hasEnded(mission))
      returned.set(key, { how: 'unread', reason: 'The mission ended first.' });
  }
  return returned;
}

function markOf({ proof, halt, threads: { halted } }: Mission, question: number | undefined): string | undefined {
  if (proof) return `done:${proof.id}`;
  if (halt) return `${halt.status}:${halted?.seq}`;
  return question === undefined ? undefined : `question:${question}`;
}
