import type { Outcome } from '../core/owner-command';
import type { Question, QuestionOf } from '../core/question';
import type { Approval, Rejection } from '../core/question-kind';
import type { Session } from './session';

/** Carries out the answers to one kind of question that do more than record an event. */
export interface AnswerHandler<Asked = Question> {
  approve?(session: Session, question: Asked, approval: Approval): Outcome | Promise<Outcome>;
  reject?(session: Session, question: Asked, rejection: Rejection): Outcome | Promise<Outcome>;
  /** Set if `approve` applies the approval's options itself, once it has succeeded. Otherwise they are applied before it. */
  appliesOptions?: boolean;
}

export type AnswerHandlers = { [Kind in Question['kind']]?: AnswerHandler<QuestionOf<Kind>> };
