import { openReview } from '../core/calibration';
import { ROLE_NAMES } from '../core/conversation';
import type { Mission } from '../core/mission';
import type { Question } from '../core/question';
import { describeFailure } from '../core/validation';
import type { Amendment } from '../features/planning/schema/events';
import { english, someOf } from '../lib/text';

/** What `approve` and `reject` answer: the question that holds the mission, or else one that does not. */
export function questionOf(mission: Mission): Question | undefined {
  const {
    question,
    planning: { amendment },
  } = mission;
  const [deferred] = mission.patrol.deferred.values();
  return question ?? deferred ?? openReview(mission) ?? (amendment && { kind: 'amendment', ...amendment });
}

/** Whether `--yes` answers it. It never widens the scope, amends the plan, accepts a weakened test or settles a quarrel. */
export function isLeftToYes({ options, notes: { editedFrom } }: Mission, { kind }: Question): boolean {
  if (kind === 'plan' && editedFrom !== undefined) return false;
  return options.yes && ['plan', 'clarification', 'review', 'command'].includes(kind);
}

export function describeQuestion(question: Question, t = english): string {
  switch (question.kind) {
    case 'plan':
      return t('The plan waits for your approval.');
    case 'clarification':
      return t('Master asks: {0} Unless you say otherwise: {1}', question.text, question.assumption);
    case 'review':
      return t('Slice {0} waits for your review. It sets the pattern for the rest.', question.slice);
    case 'exception':
      return t(
        'Development asks to change {0}, which the scope does not allow: {1}',
        someOf(question.paths, 20, ', ', t),
        question.text,
      );
    case 'command':
      return t('{0} asks to run: {1}', t(ROLE_NAMES[question.by]), question.command);
    case 'strays':
      return t('Changes outside the scope hold the gate: {0}.', someOf(question.paths, 20, ', ', t));
    case 'objections':
      return t(
        'Development has not cleared these, and only you can accept them. {0}.',
        someOf(question.failures.map(describeFailure), 10, '; ', t),
      );
    case 'reversal':
      return t('Acceptance has reversed a demand. First: {0} Then: {1}', question.earlier.text, question.later.text);
    case 'amendment':
      return describeAmendment(question, t);
  }
}

export function describeAmendment({ files, changes, problems }: Amendment, t = english): string {
  const edited = files.join(t(' and '));
  return problems.length > 0
    ? t(
        'The edit to {0} has a mistake, and cannot be taken in until it is mended. {1}',
        edited,
        someOf(problems, 5, ' ', t),
      )
    : t(
        'The edit to {0} is not taken in, and counts only if you amend the plan with it. It {1}.',
        edited,
        changes.join('; '),
      );
}
