import type { Mission } from '../../../core/mission';
import { english } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';

export function refuseDone({ proof }: Mission, t = english): void {
  if (proof) throw new UserError(t('The mission is done already.'));
}

/** Throws unless the plan is approved and the mission has work left. */
export function refuseUnlessDeveloping(mission: Mission, t = english): void {
  refuseDone(mission, t);
  if (mission.stage !== 'approved')
    throw new UserError(t('The plan is not approved yet, so Development has not begun.'));
}

/** For commands that change an approved plan. Before approval, the owner edits the plan's files instead. */
export function requireApproved(mission: Mission): Mission {
  if (mission.stage !== 'approved') throw new UserError('The plan is not approved yet, so just edit it.');
  return mission;
}
