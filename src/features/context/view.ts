import { type EventLine, line } from '../../core/event-line';
import type { Event, EventOf } from '../../core/events';
import { grouped, oneLine, plural, type Translate } from '../../lib/text';
import { QUESTIONS } from './schema/events';
import { isMiss } from './schema/state';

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
      return line('Runner', describeAnswers(event, t), isMiss(event.answers) ? 'bad' : 'good');
    case 'notes_repaired':
      return line('Runner', t('Repaired the notes with the missed answers, and restarted the conversation'));
    default:
      return undefined;
  }
}

function describeAnswers({ answers, tokensBefore, tokensAfter }: EventOf<'questions_answered'>, t: Translate): string {
  const grades = QUESTIONS.map((name) => {
    const { grade, answer } = answers[name];
    return `${t(name)} ${t(grade)}${grade === 'right' ? '' : ` ("${oneLine(answer, 80)}")`}`;
  });
  return t(
    'The three questions: {0}. Context: {1} → {2}',
    grades.join(', '),
    grouped(tokensBefore),
    plural(tokensAfter, 'token', t),
  );
}
