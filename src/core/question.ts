import type { PlanningQuestion } from '../features/planning/schema/questions';
import type { ReviewQuestion } from '../features/review/schema/questions';
import type { ScopeQuestion } from '../features/scope/schema/questions';
import type { ValidationQuestion } from '../features/validation/schema/questions';

type FeatureQuestion = ScopeQuestion | PlanningQuestion | ValidationQuestion | ReviewQuestion;

/**
 * A question for the owner. `seq` is that of the event that asked it. `status --json` prints the question, and hooks
 * are given its `kind`, so neither kinds nor fields may be renamed.
 */
export type Question = { seq: number } & FeatureQuestion;

export type QuestionOf<Kind extends Question['kind']> = Extract<Question, { kind: Kind }>;
