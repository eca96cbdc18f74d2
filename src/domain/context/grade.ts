import { oneLine } from '../text';
import { describeCriterion } from './answer-key';
import type { Answers } from './events';
import { answersIn } from './grading/answers';
import { gradeCriteria } from './grading/criteria';
import { gradeFact } from './grading/fact';
import type { AnswerKey, Mark, Topic } from './grading/key';
import { gradeNext } from './grading/next';

const NO_IDEA =
  /\bI (?:do not|don['’]t|cannot|can['’]t) (?:know|remember|recall|say|tell)|\b(?:no idea|not sure|I forg[eo]t)|^\W*(?:unknown|unsure)\W*$|不知道|不记得|不清楚|不确定|忘了/i;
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

/** Grades the reply to the three questions. It forgives wording; what code cannot tell is `uncertain`. */
export function gradeReply(reply: string, key: AnswerKey): Record<Topic, Mark & { answer: string }> {
  const answers = answersIn(reply);
  const graded = (topic: Topic, grade: (answer: string, key: AnswerKey) => Mark): Mark & { answer: string } => {
    const answer = answers[topic];
    if (!answer) return { answer, grade: 'wrong', why: `The reply has no answer after ${topic.toUpperCase()}:.` };
    const mark = grade(answer.normalize('NFKC').replace(/\u2010|(?<=[a-z])\u2013(?=\w)/gi, '-'), key);
    if (mark.grade !== 'right' && NO_IDEA.test(answer)) return { answer, grade: 'wrong', why: 'It does not know.' };
    return { answer, ...mark };
  };
  return {
    criteria: graded('criteria', gradeCriteria),
    next: graded('next', gradeNext),
    fact: graded('fact', gradeFact),
  };
}
