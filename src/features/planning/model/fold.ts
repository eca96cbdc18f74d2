import type { Event } from '../../../core/events';
import type { Mission } from '../../../core/mission';
import type { Plan, Project, Scope } from '../../../core/plan';
import { withOwnerEdits } from './imported/merge';

/** Folds the events that lead from a goal to an approved plan. After approval, only an amendment changes the plan. */
export function applyPlanning(mission: Mission, event: Event): void {
  if (mission.stage === 'approved') return;
  const { seq, at } = event;
  switch (event.type) {
    case 'survey_recorded':
      mission.planning.survey = event.survey;
      break;
    case 'question_asked':
      mission.question = { seq, kind: 'clarification', text: event.text, assumption: event.assumption };
      break;
    case 'question_answered': {
      if (mission.question?.kind !== 'clarification') break;
      const { text, assumption } = mission.question;
      const kind = event.answer === undefined ? 'assumption' : 'answer';
      mission.instructions.push({ seq, at, kind, text: `${text} → ${event.answer ?? assumption}` });
      mission.question = undefined;
      break;
    }
    case 'contract_written':
      mission.plan = { ...mission.plan, contract: event.contract, goal: { ...mission.plan.goal, scope: event.scope } };
      break;
    case 'features_written':
      mission.plan = { ...mission.plan, features: event.features };
      break;
    case 'project_proposed':
      mission.plan = { ...mission.plan, project: event.project };
      mission.planning.replaced = replacedIn(event.project, event.replaced ?? {});
      break;
    case 'plan_proposed':
      mission.stage = 'proposed';
      mission.planning.summary = event.summary;
      mission.question = { seq, kind: 'plan' };
      break;
    case 'plan_rejected':
      mission.stage = 'drafting';
      mission.planning.given = {
        contract: false,
        features: false,
        commands: [],
        scope: scopeFromOwner(mission, event.plan),
      };
      takeEdits(mission, event.plan);
      mission.instructions.push({ seq, at, kind: 'plan_comment', text: event.comment });
      mission.question = undefined;
      break;
    case 'plan_approved':
      mission.stage = 'approved';
      mission.planning.isUnread = event.unattended;
      takeEdits(mission, event.plan);
      mission.features = event.plan.features.map((feature) => ({
        ...feature,
        status: feature.status === 'in_progress' ? 'pending' : feature.status,
      }));
      for (const { id, status } of mission.features) if (status === 'completed') mission.handedOver.add(id);
      mission.question = undefined;
      break;
    default:
  }
}

/** Takes the plan as read from its files. A command that the owner has edited there is no longer Master's. */
function takeEdits(mission: Mission, edited: Plan): void {
  const { plan, planning } = mission;
  const isUnedited = ([name]: [string, string]): boolean =>
    edited.project.commands[name] === plan.project.commands[name];
  planning.replaced = Object.fromEntries(Object.entries(planning.replaced).filter(isUnedited));
  planning.imported &&= withOwnerEdits(planning.imported, edited.contract.assertions);
  mission.plan = edited;
}

/** Leaves out the commands that Master has put back. */
function replacedIn({ commands }: Project, replaced: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(replaced).filter(([name, old]) => commands[name] !== old));
}

/** Returns the part of a rejected plan's scope that the owner gave or has just added. Master may revise the rest. */
function scopeFromOwner({ plan, planning: { given } }: Mission, edited: Plan): Scope {
  const owners = (list: keyof Scope): string[] =>
    edited.goal.scope[list].filter((glob) => given.scope[list].includes(glob) || !plan.goal.scope[list].includes(glob));
  return { allow: owners('allow').length > 0 ? edited.goal.scope.allow : [], forbid: owners('forbid') };
}
