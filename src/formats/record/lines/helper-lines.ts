import { ROLE_NAMES } from '../../../domain/conversation';
import type { Event } from '../../../domain/events';
import { oneLine, plural } from '../../../domain/text';
import { type EventLine, line } from './line';

export function helpers(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'task_delegated':
      return line(ROLE_NAMES[event.role], `Asked delegate ${event.id}: ${oneLine(event.task, 200)}`);
    case 'delegate_reported': {
      const { rows, doubts } = event.report;
      const counts = `${plural(rows.length, 'row')} and ${plural(doubts.length, 'doubt')}`;
      return line(ROLE_NAMES[event.role], `Delegate ${event.id} came back with ${counts}.`);
    }
    case 'delegate_failed':
      return line(ROLE_NAMES[event.role], `Delegate ${event.id} gave no result: ${event.reason}`, 'bad');
    default:
      return undefined;
  }
}
