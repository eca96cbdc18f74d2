import { oneLine } from '../text';
import { describeCriterion } from './answer-key';
import type { Answers } from './events';
import { gradeReply } from './grade';
import type { AnswerKey } from './grading/key';

const BEST_FIRST = ['right', 'uncertain', 'wrong'];

/** Each answer gets the best grade that any of the keys gives it. */
export function gradeAnswers(reply: string, [key, ...others]: [AnswerKey, ...AnswerKey[]]): Answers {
  const [graded, ...otherwise] = [gradeReply(reply, key), ...others.map((each) => gradeReply(reply, each))];
  const mark = (name: keyof Answers, expected: string): Answers[typeof name] => {
    const best = otherwise
      .map((each) => each[name])
      .reduce((a, b) => (BEST_FIRST.indexOf(b.grade) < BEST_FIRST.indexOf(a.grade) ? b : a), graded[name]);
    return { ...best, answer: oneLine(best.answer, 4000), expected };
  };
  return {
    criteria: mark('criteria', key.criteria.map(describeCriterion).join('; ') || 'none'),
    next: mark('next', key.next?.id ?? 'none'),
    fact: mark('fact', key.fact.text),
  };
}
