import type { CommandOf } from '../../app/commands';
import { isLeftToYes, questionOf } from '../../app/questions';
import { PLAN_FILES } from '../../core/agent-folder';
import { openReview } from '../../core/calibration';
import type { Outcome } from '../../core/owner-command';
import type { Plan } from '../../core/plan';
import type { Question } from '../../core/question';
import { exactGlob, newEntries } from '../../core/scope';
import { changeOptions } from '../../engine/change-options';
import type { Session } from '../../engine/session';
import { planSources, readPlan } from '../../features/planning/run/plan-input';
import { review } from '../../features/review/run/review';
import { allow, lookUpEntries, revert } from '../../features/scope/run/scope-commands';
import { takeAmendment } from '../../features/validation/run/rulings';
import { UserError } from '../../lib/user-error';

type Approval = Omit<CommandOf<'approve'>, 'type'> & { unattended: boolean };

/** Says yes to the open question. */
export async function approve(session: Session, approval: Approval): Promise<Outcome> {
  const { unattended, always = false } = approval;
  const question = await openQuestionNow(session, approval.question);
  if (unattended && !isLeftToYes(session.mission, question)) return { text: '' };
  if (always && question.kind !== 'command')
    throw new UserError('"Always" is an answer only to a question about a command.');
  const edited = question.kind === 'plan' ? await editedPlan(session, question) : undefined;
  changeOptions(session, approval.options ?? {});
  switch (question.kind) {
    case 'plan':
      session.record({ type: 'plan_approved', plan: edited?.plan ?? session.mission.plan, unattended });
      return { text: 'Approved the plan.', warnings: edited?.warnings };
    case 'clarification':
      session.record({ type: 'question_answered', unattended });
      return { text: "Master's assumption stands." };
    case 'review':
      return review(session, { slice: question.slice, ruling: 'approve', text: '', comments: [], unattended });
    case 'exception':
    case 'strays':
      return allow(session, question.paths.map(exactGlob));
    case 'command':
      session.record({ type: 'command_answered', always, unattended });
      return { text: always ? 'Allowed, for the rest of the mission.' : 'Allowed, this once.' };
    case 'objections':
      session.record({ type: 'objections_answered' });
      return { text: 'Accepted. The report says so.' };
    case 'reversal':
      session.record({ type: 'reversal_ruled' });
      return { text: 'The later demand stands.' };
    case 'amendment':
      return takeAmendment(session);
  }
}

/** Says no to the open question, or answers it in the owner's own words. */
export async function reject(session: Session, { text, undo, question: asked }: CommandOf<'reject'>): Promise<Outcome> {
  const question = await openQuestionNow(session, asked);
  if (undo && question.kind !== 'review')
    throw new UserError('The open question is not the review of a slice, so there is nothing to undo.');
  switch (question.kind) {
    case 'plan': {
      const { plan, warnings } = await editedPlan(session, question);
      session.record({ type: 'plan_rejected', plan, comment: text });
      return { text: 'The plan goes back to Master.', warnings };
    }
    case 'clarification':
      session.record({ type: 'question_answered', answer: text, unattended: false });
      return { text: 'Your answer is recorded.' };
    case 'review':
      return review(session, {
        slice: question.slice,
        ruling: undo ? 'reject' : 'revise',
        text,
        comments: [],
        unattended: false,
      });
    case 'exception':
      session.record({ type: 'exception_refused', paths: question.paths, text });
      return { text: 'Refused. Development is told why.' };
    case 'strays':
      session.record({ type: 'message_sent', text });
      return revert(session, question.paths);
    case 'command':
      session.record({ type: 'command_answered', refusal: text, always: false, unattended: false });
      return { text: 'Refused. The agent is told why.' };
    case 'objections':
      session.record({ type: 'objections_answered', refusal: text });
      return { text: 'They go back to Development, with your words.' };
    case 'reversal': {
      const isMet = question.later.state === 'sent';
      session.record({ type: 'reversal_ruled', ruling: text });
      if (isMet) await review(session, { ruling: 'revise', text, comments: [], unattended: false });
      return { text: 'The later demand is dismissed.' };
    }
    case 'amendment':
      session.record({ type: 'amendment_declined', text });
      return { text: 'The plan stays as it was approved. The edit is kept beside it.' };
  }
}

/** An edit to the plan may have been made, changed or taken back since anybody looked. */
async function openQuestionNow(session: Session, asked: number | undefined): Promise<Question> {
  if (!session.mission.question) await session.files.flush();
  return openQuestion(session, asked);
}

function openQuestion({ mission }: Session, asked: number | undefined): Question {
  const question = questionOf(mission);
  if (!question)
    throw new UserError(`Mission ${mission.id} ${mission.proof ? 'is done already' : 'has no open question'}.`);
  if (asked !== undefined && asked !== question.seq) {
    throw new UserError('That question has been answered already, and another is open now. Read it first.');
  }
  return question;
}

/** For a review or a revert that was given as the answer to a question. Another may be open beside a review. */
export function refuseAnswered(session: Session, asked: number | undefined): void {
  if (asked !== undefined && asked !== openReview(session.mission)?.seq) openQuestion(session, asked);
}

async function editedPlan(session: Session, question: Question): Promise<{ plan: Plan; warnings: string[] }> {
  await session.files.flushWhenFree();
  const sources = await planSources(session.home, session.mission.id);
  const { goal, contract, features } = sources;
  if (!goal || !contract || !features)
    throw new UserError("The plan's files under .agent/ are missing and cannot be written.");
  const plan = readPlan(sources);
  const warnings = await lookUpEntries(session, newEntries(plan.goal.scope, session.mission.planning.given.scope));
  // Somebody else may have answered while the files were being read.
  openQuestion(session, question.seq);
  session.files.adopt(PLAN_FILES.goal, goal.bytes);
  session.files.adopt(PLAN_FILES.contract, contract.bytes);
  session.files.adopt(PLAN_FILES.features, features.bytes);
  return { plan, warnings };
}
