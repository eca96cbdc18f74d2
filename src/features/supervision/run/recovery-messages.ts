import type { Role } from '../../../core/conversation';
import type { Mission } from '../../../core/mission';
import type { PendingMessage } from '../../../engine/agent/agent';
import type { Session } from '../../../engine/session';
import type { TurnState } from '../../../engine/step-context';
import { describeRecovery } from './recovery-brief';

/** A new conversation is told of this many of the latest recovery actions. */
const MAX_RECOVERIES = 5;

/** Tells a watched conversation what was done about its role's earlier stalls. */
export function recoveryMessages(
  { mission }: Session,
  { conversation, isWatched, isInterlude }: TurnState,
): PendingMessage[] {
  return isWatched && !isInterlude ? recoveryMessagesFor(mission, conversation.role) : [];
}

export function recoveryMessagesFor(mission: Mission, role: Role): PendingMessage[] {
  const taken = mission.patrol.recoveries.filter((each) => each.role === role && each !== mission.patrol.recovering);
  return taken
    .slice(-MAX_RECOVERIES)
    .map((each) => ({ key: `rung:${each.seq}`, text: () => describeRecovery(mission, each) }));
}
