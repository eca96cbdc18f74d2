import { describeTime } from '../../../core/figures';
import { type Mission, windowOf } from '../../../core/mission';
import { grouped, plural } from '../../../lib/text';
import { inline, list, page, section } from '../../../lib/write-markdown';
import { compactionLimit } from '../model/due';
import { QUESTIONS } from '../schema/events';
import type { ContextCheckResult } from '../schema/state';

const SHOWN = 20;

const CAUSES: Record<ContextCheckResult['cause'], string> = {
  compaction: 'After a compaction',
  restart: 'After a restart',
  resume: 'After a resume',
  owner: 'Asked by the owner',
};

/** The size of Development's context, and the latest askings of the three questions, newest first. */
export function contextPage(mission: Mission, shown = SHOWN): string {
  const { results } = mission.context;
  return page(
    'Context',
    `The window is ${plural(windowOf(mission), 'token')}. Between slices, a context over ${plural(compactionLimit(mission), 'token')} is compacted.`,
    results.length === 0 && 'The three questions have not been asked yet.',
    ...results.slice(-shown).reverse().map(resultSection),
    results.length > shown && `The log has ${plural(results.length - shown, 'earlier asking')}.`,
  );
}

export function resultSection({ at, cause, cue, tokensBefore, tokensAfter, answers }: ContextCheckResult): string {
  const questions = {
    criteria: 'What are the done criteria?',
    next: 'Which feature is next?',
    fact: cue ? `What is noted about "${cue}"?` : 'What is the goal?',
  };
  const marked = QUESTIONS.map((name) => {
    const { answer, grade, why, expected } = answers[name];
    const details = [`Answered: ${answer || 'nothing'}`, ...(grade === 'right' ? [] : [why, `Expected: ${expected}`])];
    return `**${grade}**: ${inline(questions[name])}\n${details.map((text) => `  - ${inline(text, 1000)}`).join('\n')}`;
  });
  return section(
    `${CAUSES[cause]}, ${describeTime(at)} UTC`,
    `${grouped(tokensBefore)} → ${plural(tokensAfter, 'token')}`,
    list(marked),
  );
}
