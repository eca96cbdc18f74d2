import { agentBehind, displayName } from '../../../addons/acp/schema/agents';
import type { CommandOf } from '../../../app/commands';
import { ROLE_NAMES } from '../../../core/conversation';
import type { Mission } from '../../../core/mission';
import { modelOf, otherModels } from '../../../core/models/role-models';
import type { Outcome } from '../../../core/owner-command';
import { priceOf } from '../../../core/spending/budget';
import type { CommandHandlers } from '../../../engine/command-handlers';
import { checkedText } from '../../../engine/owner-text';
import type { Session } from '../../../engine/session';
import { UserError } from '../../../lib/user-error';
import { refuseUnlessDeveloping } from '../../steering/model/refusals';
import type { SUPERVISION_COMMANDS } from '../model/commands';
import { describeRecoveryAction } from '../model/patrol/escalation';

export const SUPERVISION_HANDLERS: CommandHandlers<typeof SUPERVISION_COMMANDS> = { recover };

/** An action that the owner asks for does not advance the automatic escalation. */
function recover(session: Session, { rung, text, ...given }: CommandOf<'recover'>): Outcome {
  const { mission } = session;
  const role = rung === 'reassign' ? (given.role ?? 'development') : 'development';
  if (rung !== 'reassign') refuseUnlessDeveloping(mission);
  if (mission.patrol.recovering)
    throw new UserError(
      `The mission is busy with ${describeRecoveryAction(mission.patrol.recovering)}. Try again after it.`,
    );
  const model = rung === 'reassign' ? modelFor(mission, role, given.model?.trim()) : undefined;
  const reason = text?.trim() ? `the owner asks: ${checkedText(text)}` : 'the owner asked for it';
  session.record({ type: 'recovery_started', role, rung, stall: { kind: 'owner', reason }, model });
  return {
    text: {
      restart: 'Development starts again from the notes before its next step.',
      advisor: 'An advisor is asked before the next step. The advice goes to Development and into the log.',
      committee: 'A committee is asked before the next step. Its advice goes to Development and into the log.',
      reassign: `${displayName(model ?? '')} takes over as ${ROLE_NAMES[role]} for the rest of the mission, with a full briefing.`,
    }[rung],
  };
}

function modelFor(mission: Mission, role: keyof typeof ROLE_NAMES, named: string | undefined): string {
  const [current, others] = [modelOf(mission, role), otherModels(mission, role)];
  // The role's own model is idle while an outside agent does its work.
  const idle = agentBehind(current) && mission.runner?.models[role];
  const model = named || (idle && idle !== current ? idle : others[0]);
  if (!model) throw new UserError('No other model is known. Name one that your endpoint serves.');
  if (agentBehind(model) && (model === idle || others.includes(model)) && model !== current) return model;
  if (!/^[^\s\p{C}]{1,200}$/u.test(model))
    throw new UserError("A model's name has no spaces, and at most 200 characters.");
  if (model === current) throw new UserError(`${model} is ${ROLE_NAMES[role]}'s model already.`);
  if (mission.options.maxCost !== undefined && !priceOf(mission, model))
    throw new UserError(
      `The mission has a cost cap, and "${model}" has no price. Add one to the configuration, and resume.`,
    );
  return model;
}
