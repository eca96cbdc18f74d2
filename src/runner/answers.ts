import { PLAN_FILES } from '../domain/agent-folder';
import type { Question } from '../domain/mission';
import type { Plan } from '../domain/plan';
import { Refusal } from '../domain/refusal';
import { planSources, readPlan } from './plan-input';
import type { Session } from './session';

/** Approves the plan as it stands in its files, or lets Master's assumption stand. */
export async function approve(session: Session, how: { question?: number; unattended: boolean }): Promise<void> {
  const { unattended } = how;
  const question = openQuestion(session, how.question);
  if (question.kind === 'clarification') return session.record({ type: 'question_answered', unattended });
  const plan = await editedPlan(session, question);
  session.record({ type: 'plan_approved', plan, unattended });
}

/** Sends the plan back with a comment, or answers Master in the owner's own words. */
export async function reject(session: Session, text: string, asked: number | undefined): Promise<void> {
  const question = openQuestion(session, asked);
  if (question.kind === 'clarification') {
    return session.record({ type: 'question_answered', answer: text, unattended: false });
  }
  const plan = await editedPlan(session, question);
  session.record({ type: 'plan_rejected', plan, comment: text });
}

function openQuestion({ mission }: Session, asked: number | undefined): Question {
  if (!mission.question) throw new Refusal(`Mission ${mission.id} has no open question.`);
  if (asked !== undefined && asked !== mission.question.seq) {
    throw new Refusal('That question has been answered already, and another is open now. Read it first.');
  }
  return mission.question;
}

async function editedPlan(session: Session, question: Question): Promise<Plan> {
  await session.files.flush();
  const sources = await planSources(session.workspace, session.mission.id);
  const { goal, contract, features } = sources;
  if (!goal || !contract || !features)
    throw new Refusal("The plan's files under .agent/ are missing and cannot be written.");
  const plan = readPlan(sources);
  // Somebody else may have answered while the files were being read.
  openQuestion(session, question.seq);
  session.files.adopt(PLAN_FILES.goal, goal.bytes);
  session.files.adopt(PLAN_FILES.contract, contract.bytes);
  session.files.adopt(PLAN_FILES.features, features.bytes);
  return plan;
}
