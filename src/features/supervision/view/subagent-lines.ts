import { ROLE_NAMES } from '../../../core/conversation';
import { type EventLine, line } from '../../../core/event-line';
import type { Event } from '../../../core/events';
import { oneLine, plural } from '../../../lib/text';

export function describeSubagentEvent(event: Event): EventLine | undefined {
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
