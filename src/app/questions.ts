import { mcpWarnings } from '../addons/mcp/view';
import type { Mission } from '../core/mission';
import type { Question } from '../core/question';
import type { Choice, QuestionItem, QuestionKind, QuestionKinds } from '../core/question-kind';
import { costWarnings } from '../core/spending/estimate';
import { PLANNING_QUESTIONS } from '../features/planning/model/questions';
import { REVIEW_QUESTIONS } from '../features/review/model/questions';
import { SCOPE_QUESTIONS } from '../features/scope/model/questions';
import { hostWarnings } from '../features/scope/view';
import { VALIDATION_QUESTIONS } from '../features/validation/model/questions';
import { protectionLines, rehearsalWarnings, untestedWarnings } from '../features/validation/view/rehearsal';
import { english, someOf } from '../lib/text';
import { UserError } from '../lib/user-error';

/** Every kind of question for the owner. If several are open while the mission goes on, the first here is asked first. */
export const QUESTIONS = {
  ...SCOPE_QUESTIONS,
  ...REVIEW_QUESTIONS,
  ...PLANNING_QUESTIONS,
  ...VALIDATION_QUESTIONS,
} satisfies QuestionKinds<Question>;

export const QUESTION_KINDS: QuestionKind[] = Object.values(QUESTIONS);

export function kindOf({ kind }: Question): QuestionKind {
  return QUESTIONS[kind];
}

/** All unanswered questions, beginning with the one that stops the mission, if any does. */
export function openQuestions(mission: Mission): Question[] {
  const others = QUESTION_KINDS.map((kind) => kind.findOpen?.(mission));
  return [mission.question, ...mission.patrol.deferred.values(), ...others].filter((each) => each !== undefined);
}

/** The question that `approve` and `reject` answer. */
export function questionOf(mission: Mission): Question | undefined {
  return mission.question ?? openQuestions(mission)[0];
}

/** Returns the question to answer. Throws if there is none, or if it is not the one with the `seq` that was `shown`. */
export function requireQuestion(mission: Mission, shown: number | undefined): Question {
  const question = questionOf(mission);
  if (!question)
    throw new UserError(`Mission ${mission.id} ${mission.proof ? 'is done already' : 'has no open question'}.`);
  if (shown !== undefined && shown !== question.seq)
    throw new UserError('That question has been answered already, and another is open now. Read it first.');
  return question;
}

export function questionItems(question: Question): QuestionItem[] {
  return kindOf(question).items?.(question) ?? [];
}

/** Returns the open question that has all these items, even if another is ahead of it. Throws if there is none. */
export function requireItems(mission: Mission, numbers: number[]): Question {
  const question = openQuestions(mission).find((each) => questionItems(each).length > 0);
  if (!question) throw new UserError(`Mission ${mission.id} has no open question with items.`);
  const open = questionItems(question).map(({ number }) => number);
  const unknown = numbers.find((number) => !open.includes(number));
  if (unknown !== undefined)
    throw new UserError(`Item ${unknown} is not open. The open items are: ${someOf(open.map(String), 20)}.`);
  return question;
}

/** True if the mission runs with `--yes`, and the runner will approve this question without a person. */
export function isLeftToYes(mission: Mission, question: Question): boolean {
  return mission.options.yes && (kindOf(question).allowsYes?.(mission) ?? false);
}

/** The question to answer, unless `--yes` will. */
export function questionForOwner(mission: Mission): Question | undefined {
  const question = questionOf(mission);
  return question && !isLeftToYes(mission, question) ? question : undefined;
}

export function describeQuestion(question: Question, t = english): string {
  return kindOf(question).text(question, t);
}

export function choicesOf(mission: Mission, question: Question, t = english): Choice[] {
  return kindOf(question).choices(question, mission, t);
}

/** The risks and costs that the owner should know before they answer. */
export function warningsOf(mission: Mission, question: Question, t = english): string[] {
  const rehearsed =
    question.kind === 'plan'
      ? [
          ...untestedWarnings(mission, t),
          ...protectionLines(mission, t),
          ...rehearsalWarnings(mission, t),
          ...costWarnings(mission, t),
          ...hostWarnings(mission, t),
        ]
      : [];
  return [...rehearsed, ...(kindOf(question).warnings?.(mission, t) ?? []), ...mcpWarnings(mission, question)];
}
