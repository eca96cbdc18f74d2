import { choicesOf, kindOf, type QUESTIONS, requireItems, requireQuestion } from '../../app/questions';
import { openReview } from '../../core/calibration';
import { assertDefined, type Mission } from '../../core/mission';
import type { Outcome } from '../../core/owner-command';
import type { Question } from '../../core/question';
import type { Approval, RecordedAnswer, Rejection } from '../../core/question-kind';
import { refuseUnpriced } from '../../core/spending/budget';
import type { AnswerHandler } from '../../engine/answer-handler';
import { changeOptions } from '../../engine/change-options';
import type { Session } from '../../engine/session';
import { PLANNING_ANSWERS } from '../../features/planning/run/answers';
import { REVIEW_ANSWERS } from '../../features/review/run/answers';
import { SCOPE_ANSWERS } from '../../features/scope/run/answers';
import { VALIDATION_ANSWERS } from '../../features/validation/run/answers';
import { UserError } from '../../lib/user-error';

/** Those of `approve` and `reject` that a kind's declaration leaves out. */
type Undeclared<Kind extends Question['kind']> = Exclude<'approve' | 'reject', keyof (typeof QUESTIONS)[Kind]>;

/** Makes it a type error for an answer to be neither declared nor handled. */
type RequiredHandlers = {
  [Kind in Question['kind'] as [Undeclared<Kind>] extends [never] ? never : Kind]: Record<Undeclared<Kind>, unknown>;
};

const HANDLERS: Partial<Record<Question['kind'], AnswerHandler>> = {
  ...SCOPE_ANSWERS,
  ...PLANNING_ANSWERS,
  ...REVIEW_ANSWERS,
  ...VALIDATION_ANSWERS,
} satisfies RequiredHandlers;

/** `question` is the `seq` of the question that the owner was shown, so that their answer cannot go to a later one. */
type Shown = { question?: number };

/** Says yes to the open question. */
export async function approve(session: Session, approval: Approval & Shown): Promise<Outcome> {
  const question = await currentQuestion(session, approval);
  if (approval.unattended && !kindOf(question).allowsYes?.(session.mission)) return { text: '' };
  if (approval.always && !offers(session.mission, question, 'always'))
    throw new UserError('"Always" is an answer only to a question about a command.');
  if (approval.options?.maxCost) refuseUnpriced(session.mission.options.prices, session.mission.runner?.listings ?? {});
  const handler = HANDLERS[question.kind];
  if (!handler?.appliesOptions) changeOptions(session, approval.options ?? {});
  if (handler?.approve) return handler.approve(session, question, approval);
  return record(session, kindOf(question).approve?.(question, approval));
}

/** Says no to the open question, or answers it in the owner's own words. */
export async function reject(session: Session, rejection: Rejection & Shown): Promise<Outcome> {
  const question = await currentQuestion(session, rejection);
  if (rejection.undo && !offers(session.mission, question, 'undo'))
    throw new UserError('The open question is not the review of a slice, so there is nothing to undo.');
  const handler = HANDLERS[question.kind];
  if (handler?.reject) return handler.reject(session, question, rejection);
  return record(session, kindOf(question).reject?.(question, rejection));
}

/**
 * Throws if a `review` or `revert` command was sent as the answer to a question that is no longer open. A review can
 * be answered while another question is ahead of it.
 */
export function refuseAnswered({ mission }: Session, shown: number | undefined): void {
  if (shown !== undefined && shown !== openReview(mission)?.seq) requireQuestion(mission, shown);
}

/** Reads the mission's files first, since an edit to them can raise, change or withdraw a question. */
async function currentQuestion(
  session: Session,
  { question: shown, item, accept = [] }: Shown & Pick<Rejection, 'item' | 'accept'>,
): Promise<Question> {
  if (!session.mission.question) await session.files.flush();
  // A number never passes to another item, so it says what the owner was shown.
  if (item) return requireItems(session.mission, [...item, ...accept]);
  const question = requireQuestion(session.mission, shown);
  if (accept.length > 0) requireItems(session.mission, accept);
  return question;
}

/** Whether one of the question's choices sends this flag. */
function offers(mission: Mission, question: Question, flag: 'always' | 'undo'): boolean {
  return choicesOf(mission, question).some(({ sends }) => sends !== undefined && flag in sends);
}

function record(session: Session, answer: RecordedAnswer | undefined): Outcome {
  const { event, reply } = assertDefined(answer, 'handler for this answer');
  session.record(event);
  return { text: reply };
}
