import { type EventLine, line } from '../../core/event-line';
import type { Event, EventOf } from '../../core/events';
import { describeTime } from '../../core/figures';
import { type Mission, windowOf } from '../../core/mission';
import { grouped, oneLine, plural, type Translate } from '../../lib/text';
import { inline, list, page, section } from '../../lib/write-markdown';
import { compactionLimit } from './model/due';
import { CHECK_QUESTIONS } from './schema/events';
import { type ContextCheckResult, hasWrongAnswer } from './schema/state';

export function describeContextEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'compaction_requested':
      return line('Owner', event.now ? t('Asked for a compaction now') : t('Asked for a compaction between slices'));
    case 'compaction_started': {
      const size = plural(event.tokens, 'token', t);
      const text = {
        boundary: t('Compacting a context of {0}, between slices', size),
        owner: t('Compacting a context of {0}, as the owner asked', size),
        full: t('Compacting a context of {0}, since it is nearly full', size),
      }[event.cause];
      return line('Runner', text);
    }
    case 'compaction_rejected':
      return line('Runner', t('Development gave no summary, so its history is kept for now'), 'bad');
    case 'context_compacted':
      return line(
        'Runner',
        event.summary
          ? t('Rebuilt the context from the notes and the record')
          : t('Rebuilt the context from the notes and the record, with no summary'),
      );
    case 'questions_requested':
      return line('Owner', t('Asked for the three questions'));
    case 'questions_answered':
      return line('Runner', describeAnswers(event, t), hasWrongAnswer(event.answers) ? 'bad' : 'good');
    case 'notes_repaired':
      return line('Runner', t('Repaired the notes with the missed answers, and restarted the conversation'));
    default:
      return undefined;
  }
}

function describeAnswers({ answers, tokensBefore, tokensAfter }: EventOf<'questions_answered'>, t: Translate): string {
  const grades = CHECK_QUESTIONS.map((name) => {
    const { grade, answer } = answers[name];
    return `${t(name)} ${t(grade)}${grade === 'right' ? '' : ` ("${oneLine(answer, 80)}")`}`;
  });
  return t(
    'Asked what Development remembers: {0}. Context: {1} → {2}',
    grades.join(', '),
    grouped(tokensBefore),
    plural(tokensAfter, 'token', t),
  );
}

const SHOWN = 20;

const CAUSES: Record<ContextCheckResult['cause'], string> = {
  compaction: 'After a compaction',
  restart: 'After a restart',
  resume: 'After a resume',
  owner: 'Asked by the owner',
};

/** Renders the size of Development's context and the latest context checks, newest first. */
export function contextPage(mission: Mission): string {
  const { results } = mission.context;
  return page(
    'Context',
    `The window is ${plural(windowOf(mission), 'token')}. Between slices, a context over ${plural(compactionLimit(mission), 'token')} is compacted.`,
    results.length === 0 && 'The three questions have not been asked yet.',
    ...results.slice(-SHOWN).reverse().map(resultSection),
    results.length > SHOWN && `The log has ${plural(results.length - SHOWN, 'earlier context check')}.`,
  );
}

export function resultSection({ at, cause, cue, tokensBefore, tokensAfter, answers }: ContextCheckResult): string {
  const questions = {
    criteria: 'What are the done criteria?',
    next: 'Which feature is next?',
    fact: cue ? `What is noted about "${cue}"?` : 'What is the goal?',
  };
  const marked = CHECK_QUESTIONS.map((name) => {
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
