import { type EventLine, line } from '../../core/event-line';
import type { Event } from '../../core/events';

export function describeRemoteEvent(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'machine_lost':
      return line('Runner', `Waiting for the machine ${event.machine}, which is offline: ${event.reason}`, 'bad');
    case 'machine_reached':
      return line('Runner', `The machine ${event.machine} is back. The wait is not charged`, 'good');
    default:
      return undefined;
  }
}
