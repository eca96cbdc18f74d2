import type { Mission } from '../domain/mission';
import { isLeftToYes, questionOf } from '../domain/question';
import type { Sight } from '../domain/router/scene';
import { describeProgress } from '../formats/record/figures';
import { routedState } from './routed-mission';

/** What the router goes by, of all that a mission's journal holds. */
export function sightOf(mission: Mission, runnerPid: number | null): Sight {
  const { status, reason, hasEnded, handedBack, refused, unread, reproduction, usage } = routedState(
    mission,
    runnerPid,
  );
  const question = mission.proof || mission.halt ? undefined : askedOf(mission);
  return {
    status,
    hasRunner: runnerPid !== null,
    isOffline: mission.offline !== undefined,
    mark: markOf(mission, question),
    question,
    stoppedAt: status === 'stopped' ? mission.halted?.at : undefined,
    reason,
    progress: `${describeProgress(mission)}.`,
    spent: { tokens: usage.inputTokens + usage.outputTokens, cost: usage.cost ?? 0 },
    hasReproduced: reproduction !== undefined,
    returned: new Map<string, { how: 'handed_back' | 'unread'; reason: string }>([
      ...[...handedBack, ...refused].map(({ key, reason }) => [key, { how: 'handed_back', reason }] as const),
      ...(hasEnded ? unread : []).map((key) => [key, { how: 'unread', reason: 'The mission ended first.' }] as const),
    ]),
  };
}

function askedOf(mission: Mission): number | undefined {
  const question = questionOf(mission);
  return question && !isLeftToYes(mission, question) ? question.seq : undefined;
}

function markOf({ proof, halt, halted }: Mission, question: number | undefined): string | undefined {
  if (proof) return `done:${proof.id}`;
  if (halt) return `${halt.status}:${halted?.seq}`;
  return question === undefined ? undefined : `question:${question}`;
}
