import { Role, ROLE_NAMES } from '../../../../core/conversation';
import type { NewEvent } from '../../../../core/events';
import { type Mission, openSlice } from '../../../../core/mission';
import { otherModels } from '../../../../core/models/role-models';
import { isAdded } from '../../../../core/queue';
import { english } from '../../../../lib/text';
import type { RecoveryAction, Stall } from '../../schema/patrol/events';
import type { Recovery, Watch } from '../../schema/patrol/state';
import { IDLE_CALLS } from './watch';

const OTHERS: RecoveryAction[] = ['remind', 'restart', 'reassign', 'restart', 'blocker'];

export const ESCALATIONS: Record<Role, RecoveryAction[]> = {
  development: ['remind', 'restart', 'advisor', 'committee', 'reassign', 'replan', 'blocker'],
  master: OTHERS,
  acceptance: OTHERS,
};

const MAX_REMINDERS = 3;
const MAX_REPLANS = 3;
const MAX_PARDONS = 2;

/** The answer to a stall that has had none yet. */
export function nextRecovery(mission: Mission): NewEvent | undefined {
  for (const role of Role.options) {
    const { stall, standing } = mission.patrol.watches[role];
    if (!stall || (role === 'development' && mission.patrol.recovering)) continue;
    const action = recoveryFor(mission, role, stall);
    // A slice has to be closed first, and other features may go on.
    if (standing === 'hopeless' || (action === 'blocker' && !(role === 'development' && openSlice(mission))))
      return { type: 'mission_blocked', reason: `${ROLE_NAMES[role]} got nowhere. ${blockerOf(mission, role, stall)}` };
    const model = action === 'reassign' ? otherModels(mission, role)[0] : undefined;
    return { type: 'recovery_started', role, rung: action, stall, model };
  }
  return undefined;
}

/** Why Master's model should look at Development's course now, if it should. */
export function dueJudgement(mission: Mission): 'suspicion' | 'interval' | undefined {
  const { idle, pardons, isRecovered, stall } = mission.patrol.watches.development;
  if (stall || mission.patrol.recovering || mission.slices.length === 0) return undefined;
  if (idle >= IDLE_CALLS.development && pardons < MAX_PARDONS && isRecovered) return 'suspicion';
  const interval = mission.options.driftMinutes * 60_000;
  return interval > 0 && openSlice(mission) && mission.spent.milliseconds - mission.patrol.judged.at >= interval
    ? 'interval'
    : undefined;
}

/** What went wrong, what was tried and what is needed. */
export function blockerOf({ patrol: { recoveries } }: Mission, role: Role, stall: Stall): string {
  const rungs = recoveries.filter((each) => each.role === role && each.rung !== 'blocker');
  const tried = [
    ...new Set(rungs.map((each) => `${describeRecoveryAction(each)}${each.advice === '' ? ' (to no result)' : ''}`)),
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
    reassign: t('the model {0}', model ?? ''),
    replan: t('replanning'),
    blocker: t('giving up'),
  }[rung];
}

function recoveryFor(mission: Mission, role: Role, stall: Stall): RecoveryAction {
  const watch = mission.patrol.watches[role];
  // Each of those contexts was a restart already, and every further rung would cost a whole one.
  if (stall.kind === 'barren') return watch.barren > 2 ? 'blocker' : 'remind';
  if (stall.kind === 'relapse') return 'restart';
  if (deservesReminder(watch, stall)) return 'remind';
  const isPossible = (action: RecoveryAction): boolean => {
    if (action === 'reassign') return otherModels(mission, role).length > 0 && !mission.patrol.assigned.owner[role];
    const feature = openSlice(mission)?.feature;
    if (action === 'replan')
      return feature !== undefined && !isAdded(mission, feature) && mission.patrol.replans < MAX_REPLANS;
    return action !== 'remind';
  };
  return ESCALATIONS[role].slice(watch.height).find(isPossible) ?? 'blocker';
}

/** A mistake has had its reminders: each refusal was one. */
function deservesReminder({ isRecovered, standing, reminders }: Watch, { kind }: Stall): boolean {
  return kind !== 'mistake' && isRecovered && !standing && reminders < MAX_REMINDERS;
}
