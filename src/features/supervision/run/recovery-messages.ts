import type { Role } from '../../../core/conversation';
import type { Mission } from '../../../core/mission';
import type { PendingMessage } from '../../../engine/agent/agent';
import { section, share } from '../../../engine/prompt-text';
import type { Session } from '../../../engine/session';
import type { TurnState } from '../../../engine/step-context';
import { excerpt } from '../../../lib/text';
import { describeRecoveryAction } from '../model/patrol/escalation';
import type { Stall } from '../schema/patrol/events';
import type { Recovery } from '../schema/patrol/state';

/** A new conversation is told of this many of the latest recovery actions. */
const MAX_RECOVERIES = 5;

const READ_ENOUGH =
  'Stop reading. Keep what you have learnt, take the smallest step that you are sure of, and go on from there.';

const REMEDIES: Partial<Record<Stall['kind'], string>> = {
  failure:
    'Read its output and find the cause before you run it again. To wait for something, use one command that loops until it is ready.',
  undoing: 'Settle on one version. If neither works, the cause is elsewhere.',
  wandering: READ_ENOUGH,
  barren: READ_ENOUGH,
  drift: 'Go back to the assignment.',
};

/** Finished work can look like a stall, so the role is also told how to end its task. */
const IF_FINISHED: Record<Role, string> = {
  master: 'If the plan is whole, call propose.',
  development: 'If the assignment is finished, hand it off, and the runner will run its checks.',
  acceptance: 'If the review is finished, call verdict.',
};

/** Tells a watched conversation what was done about its role's earlier stalls. */
export function recoveryMessages(
  { mission }: Session,
  { conversation, isWatched, isInterlude }: TurnState,
): PendingMessage[] {
  return isWatched && !isInterlude ? recoveryMessagesFor(mission, conversation.role) : [];
}

function recoveryMessagesFor(mission: Mission, role: Role): PendingMessage[] {
  const taken = mission.patrol.recoveries.filter((each) => each.role === role && each !== mission.patrol.recovering);
  return taken
    .slice(-MAX_RECOVERIES)
    .map((each) => ({ key: `rung:${each.seq}`, text: () => describeRecovery(mission, each) }));
}

/** Returns the message that tells a role's conversation about one recovery action. */
function describeRecovery(mission: Mission, recovery: Recovery): string {
  const { rung, stall, advice } = recovery;
  const reason = stall.reason.replace(/\.$/, '');
  if (rung === 'remind') {
    const remedy = REMEDIES[stall.kind] ?? 'Doing it again will change nothing. Take another way.';
    return `The runner sees no progress in this work: ${reason}. ${remedy} ${IF_FINISHED[recovery.role]}`;
  }
  if (advice) {
    const text = excerpt(advice, Math.min(share(mission, 0.07), 6000), () => '[Cut here.]');
    return section(`From ${describeRecoveryAction(recovery)}. Check it before you rely on it`, text);
  }
  if (stall.kind === 'owner' || rung === 'advisor') return '';
  const left = recovery.role === 'development' ? ' Its changes are still in the files.' : '';
  return `An earlier conversation was given up, because ${reason}.${left} Do not repeat that. ${IF_FINISHED[recovery.role]}`;
}
