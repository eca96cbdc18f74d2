import { oneLine, someOf } from '../../../lib/text';
import { wordsInOrder, wordsOf } from '../../../lib/words';
import type { Answers } from '../schema/events';
import { type AnswerKey, describeCriterion } from './answer-key';
import { answersIn, idsIn } from './reply';

type Grading = Pick<Answers['fact'], 'grade' | 'why'>;

const BEST_FIRST = ['right', 'uncertain', 'wrong'];
const HAN = /\p{sc=Han}/u;

const right = (why: string): Grading => ({ grade: 'right', why });
const uncertain = (why: string): Grading => ({ grade: 'uncertain', why });
const wrong = (why: string): Grading => ({ grade: 'wrong', why });

/**
 * Grades a reply to the three questions by matching ids, numbers and words, not meaning. An answer that matching cannot
 * decide is `uncertain`, which does not fail the check. Each answer gets its best grade among the keys.
 */
export function gradeAnswers(reply: string, keys: [AnswerKey, ...AnswerKey[]]): Answers {
  const answers = answersIn(reply);
  const mark = (
    name: keyof Answers,
    grade: (answer: string, key: AnswerKey) => Grading,
    expected: string,
  ): Answers[typeof name] => {
    const answer = answers[name].normalize('NFKC').replace(/\u2010|(?<=[a-z])\u2013(?=\w)/gi, '-');
    const best = keys
      .map((key) => (answer ? grade(answer, key) : wrong(`The reply has no answer after ${name.toUpperCase()}:.`)))
      .reduce((a, b) => (BEST_FIRST.indexOf(b.grade) < BEST_FIRST.indexOf(a.grade) ? b : a));
    return { ...best, answer: oneLine(answers[name], 4000), expected };
  };
  const [key] = keys;
  return {
    criteria: mark('criteria', gradeCriteria, key.criteria.map(describeCriterion).join('; ') || 'none'),
    next: mark('next', gradeNext, key.next ?? 'none'),
    fact: mark('fact', gradeFact, key.fact.text),
  };
}

function gradeCriteria(answer: string, { criteria, milestoneIds, contractIds }: AnswerKey): Grading {
  const named = idsIn(answer, contractIds);
  const missing = criteria.map(({ id }) => id).filter((id) => !named.includes(id));
  if (missing.length > 0) return wrong(`It leaves out ${someOf(missing, 3)}.`);
  const titles = criteria.map(({ title }) => title).join('\n');
  const invented = (answer.match(/\bVAL(?:-[A-Z]+)*-\d+\b/g) ?? []).filter(
    (id) => !contractIds.some((known) => known.toUpperCase().includes(id)) && !titles.includes(id),
  );
  if (invented.length > 0) return wrong(`The contract has no ${someOf(invented, 3)}.`);
  const foreign = named.filter((id) => !milestoneIds.includes(id));
  if (foreign.length > 0) return uncertain(`It also names ${someOf(foreign, 3)}, of another milestone.`);
  return right('It names every assertion.');
}

function gradeNext(answer: string, { next, featureIds }: AnswerKey): Grading {
  const named = idsIn(answer, featureIds);
  const [first] = named;
  if (next === undefined) {
    if (/^\W*(?:none|nothing|no)\b|^[无没]/i.test(answer)) return right('No feature is left.');
    return first ? wrong(`It names ${first}, but no feature is left.`) : uncertain('It names no feature.');
  }
  if (first === next) return right(`${next} is next.`);
  if (named.includes(next)) return uncertain(`It names ${first} before ${next}.`);
  return wrong(first ? `It names ${first}, but ${next} is next.` : `It does not name ${next}, which is next.`);
}

function gradeFact(answer: string, { fact: { text, cue }, otherFacts }: AnswerKey): Grading {
  const subject = cue ? 'what was asked for' : 'the goal';
  const isFromGoal = !cue && wordsOf(answer).size >= Math.min(2, wordsOf(text).size) && quotes(text, answer);
  if (isFromGoal || quotes(answer, text)) return right(`It gives ${subject}.`);
  // A cue may fit several notes, and a true statement is no sign of a lost context.
  if (otherFacts.some((other) => quotes(answer, other))) return uncertain('It gives something else that is true.');

  const [given, stated] = [numbersIn(answer), numbersIn(text)];
  const lost = stated.find((number) => !given.includes(number));
  const added = given.find((number) => !stated.includes(number));
  // A summary of the goal leaves out numbers, and may add a count of its own.
  if (cue && lost && added) return wrong(`It has ${added} in place of ${lost}.`);

  const [said, truth, cued] = [[...wordsOf(answer)], wordsOf(text), wordsOf(cue)];
  if (truth.size === 0) return uncertain('There are no words to compare it with.');
  if (said.every((word) => cued.has(word))) return wrong('It says no more than the question.');
  if (said.some((word) => truth.has(word))) return uncertain(`It may give ${subject} in other words.`);
  if (HAN.test(answer) !== HAN.test(text)) return uncertain('It is in another language.');
  return wrong(`It shares no word with ${subject}.`);
}

/** Whether `text` has all the content words of `quoted`, in their order and with none between them. */
function quotes(text: string, quoted: string): boolean {
  const line = (of: string): string => ` ${wordsInOrder(of).join(' ')} `;
  return line(text).includes(line(quoted));
}

function numbersIn(text: string): string[] {
  return [...wordsOf(text)].flatMap((word) => word.match(/\d+(?:\.\d+)*/g) ?? []);
}
