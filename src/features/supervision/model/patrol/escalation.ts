import { agentBehind } from '../../../../addons/acp/schema/agents';
import { Role, ROLE_NAMES } from '../../../../core/conversation';
import type { NewEvent } from '../../../../core/events';
import { type Mission, openSlice } from '../../../../core/mission';
import { otherModels } from '../../../../core/models/role-models';
import { isAdded } from '../../../../core/queue';
import { english } from '../../../../lib/text';
import type { RecoveryAction, Stall } from '../../schema/patrol/events';
import type { Recovery, Watch } from '../../schema/patrol/state';
import { IDLE_CALLS } from './watch';

const BASIC_ESCALATION: RecoveryAction[] = ['remind', 'restart', 'reassign', 'restart', 'blocker'];

/** The recovery actions for each role, in the order in which they are tried while a stall persists. */
export const ESCALATIONS: Record<Role, RecoveryAction[]> = {
  development: ['remind', 'restart', 'advisor', 'committee', 'reassign', 'replan', 'blocker'],
  master: BASIC_ESCALATION,
  acceptance: BASIC_ESCALATION,
};

const MAX_REMINDERS = 3;
const MAX_REPLANS = 3;
const MAX_ON_COURSE_VERDICTS = 2;

/** Returns the event that responds to a new stall, if any role has one: a recovery action, or blocking the mission. */
export function nextRecovery(mission: Mission): NewEvent | undefined {
  for (const role of Role.options) {
    const { stall, recurrence } = mission.patrol.watches[role];
    if (!stall || (role === 'development' && mission.patrol.recovering)) continue;
    const action = recoveryFor(mission, role, stall);
    // When Development gives up during a slice, the mission is not blocked here: the slice has to be closed first, and
    // other features may continue.
    if (recurrence === 'hopeless' || (action === 'blocker' && !(role === 'development' && openSlice(mission))))
      return { type: 'mission_blocked', reason: `${ROLE_NAMES[role]} got nowhere. ${blockerOf(mission, role, stall)}` };
    const model = action === 'reassign' ? otherModels(mission, role)[0] : undefined;
    return { type: 'recovery_started', role, rung: action, stall, model };
  }
  return undefined;
}

/** Returns why Master's model should judge Development's course now, or undefined if it need not. */
export function dueJudgement(mission: Mission): 'suspicion' | 'interval' | undefined {
  const { idle, onCourseVerdicts, isRecovered, stall } = mission.patrol.watches.development;
  if (stall || mission.patrol.recovering || mission.slices.length === 0) return undefined;
  if (idle >= IDLE_CALLS.development && onCourseVerdicts < MAX_ON_COURSE_VERDICTS && isRecovered) return 'suspicion';
  const interval = mission.options.driftMinutes * 60_000;
  return interval > 0 && openSlice(mission) && mission.spent.milliseconds - mission.patrol.judged.at >= interval
    ? 'interval'
    : undefined;
}

/** Describes a stall for the owner: what went wrong, what was tried and what is needed. */
export function blockerOf({ patrol: { recoveries } }: Mission, role: Role, stall: Stall): string {
  const actions = recoveries.filter((each) => each.role === role && each.rung !== 'blocker');
  const tried = [
    ...new Set(actions.map((each) => `${describeRecoveryAction(each)}${each.advice === '' ? ' (to no result)' : ''}`)),
  ].join(', ');
  const need =
    stall.kind === 'barren'
      ? 'It needs a larger window, a smaller task or your advice.'
      : 'It needs your advice, a changed plan or a stronger model.';
  return `In the end, ${stall.reason.replace(/\.$/, '')}. ${tried && `Tried: ${tried}. `}${need}`;
}

export function describeRecoveryAction({ rung, model }: Pick<Recovery, 'rung' | 'model'>, t = english): string {
  return {
    remind: t('a reminder'),
    restart: t('a restart from the notes'),
    advisor: t('an advisor'),
    committee: t('a committee'),
    reassign: agentBehind(model)?.name ?? t('the model {0}', model ?? ''),
    replan: t('replanning'),
    blocker: t('giving up'),
  }[rung];
}

function recoveryFor(mission: Mission, role: Role, stall: Stall): RecoveryAction {
  const watch = mission.patrol.watches[role];
  // Each full context was already a restart, and every further recovery action would cost another whole context.
  if (stall.kind === 'barren') return watch.fullContexts > 2 ? 'blocker' : 'remind';
  if (stall.kind === 'relapse') return 'restart';
  if (deservesReminder(watch, stall)) return 'remind';
  const isPossible = (action: RecoveryAction): boolean => {
    if (action === 'reassign') return otherModels(mission, role).length > 0 && !mission.patrol.assigned.owner[role];
    const feature = openSlice(mission)?.feature;
    if (action === 'replan')
      return feature !== undefined && !isAdded(mission, feature) && mission.patrol.replans < MAX_REPLANS;
    return action !== 'remind';
  };
  return ESCALATIONS[role].slice(watch.level).find(isPossible) ?? 'blocker';
}

/** A repeated mistake gets no reminder, since each refusal was one. */
function deservesReminder({ isRecovered, recurrence, reminders }: Watch, { kind }: Stall): boolean {
  return kind !== 'mistake' && isRecovered && !recurrence && reminders < MAX_REMINDERS;
}
