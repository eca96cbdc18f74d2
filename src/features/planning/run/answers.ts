import { requireQuestion } from '../../../app/questions';
import { PLAN_FILES } from '../../../core/agent-folder';
import type { Plan } from '../../../core/plan';
import { newEntries } from '../../../core/scope';
import type { AnswerHandlers } from '../../../engine/answer-handler';
import { changeOptions } from '../../../engine/change-options';
import type { Session } from '../../../engine/session';
import { UserError } from '../../../lib/user-error';
import { lookUpEntries } from '../../scope/run/commands';
import { readPlan } from '../model/files/read-plan';
import { applyAmendment, applyDraft } from './amend';
import { planSources } from './plan-input';

export const PLANNING_ANSWERS = {
  plan: {
    appliesOptions: true,
    async approve(session, { seq }, { options = {}, unattended }) {
      const { plan, warnings } = await readEditedPlan(session, seq);
      changeOptions(session, options);
      session.record({ type: 'plan_approved', plan, unattended });
      return { text: 'Approved the plan.', warnings };
    },
    async reject(session, { seq }, { text }) {
      const { plan, warnings } = await readEditedPlan(session, seq);
      session.record({ type: 'plan_rejected', plan, comment: text });
      return { text: 'The plan goes back to Master.', warnings };
    },
  },
  amendment: { approve: applyAmendment },
  drafted_amendment: { approve: applyDraft },
} satisfies AnswerHandlers;

/** Reads the plan from its files, which the owner may have edited since it was proposed. Throws if one has a mistake. */
async function readEditedPlan(session: Session, question: number): Promise<{ plan: Plan; warnings: string[] }> {
  await session.files.flushWhenFree();
  const sources = await planSources(session.home, session.mission.id);
  const { goal, contract, features } = sources;
  if (!goal || !contract || !features)
    throw new UserError("The plan's files under .agent/ are missing and cannot be written.");
  const plan = readPlan(sources);
  const warnings = await lookUpEntries(session, newEntries(plan.goal.scope, session.mission.planning.given.scope));
  // Somebody else may have answered while the files were being read.
  requireQuestion(session.mission, question);
  session.files.adopt(PLAN_FILES.goal, goal.bytes);
  session.files.adopt(PLAN_FILES.contract, contract.bytes);
  session.files.adopt(PLAN_FILES.features, features.bytes);
  return { plan, warnings };
}
