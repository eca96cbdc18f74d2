import { QUESTIONS } from '../../domain/context/events';
import { isMiss } from '../../domain/context/state';
import type { Event, EventOf } from '../../domain/events';
import { grouped, oneLine, plural } from '../../domain/text';
import { type EventLine, line } from './line';

export function context(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'compaction_requested':
      return line('Owner', `Asked for a compaction ${event.now ? 'now' : 'between slices'}`);
    case 'compaction_started': {
      const why = { boundary: 'between slices', owner: 'as the owner asked', full: 'since it is nearly full' }[
        event.cause
      ];
      return line('Runner', `Compacting a context of ${plural(event.tokens, 'token')}, ${why}`);
    }
    case 'compaction_rejected':
      return line('Runner', 'Development gave no summary, so its history is kept for now', 'bad');
    case 'context_compacted':
      return line(
        'Runner',
        `Rebuilt the context from the notes and the record${event.summary ? '' : ', with no summary'}`,
      );
    case 'questions_requested':
      return line('Owner', 'Asked for the three questions');
    case 'questions_answered':
      return line('Runner', describeAnswers(event), isMiss(event.answers) ? 'bad' : 'good');
    case 'notes_repaired':
      return line('Runner', 'Repaired the notes with the missed answers, and restarted the conversation');
    default:
      return undefined;
  }
}

function describeAnswers({ answers, tokensBefore, tokensAfter }: EventOf<'questions_answered'>): string {
  const grades = QUESTIONS.map((name) => {
    const { grade, answer } = answers[name];
    return `${name} ${grade}${grade === 'right' ? '' : ` ("${oneLine(answer, 80)}")`}`;
  });
  return `The three questions: ${grades.join(', ')}. Context: ${grouped(tokensBefore)} → ${plural(tokensAfter, 'token')}`;
}
