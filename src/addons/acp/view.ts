import { ROLE_NAMES } from '../../core/conversation';
import { type EventLine, line } from '../../core/event-line';
import type { Event } from '../../core/events';

export function describeAcpEvent(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'agent_joined':
      return line(
        ROLE_NAMES[event.role ?? 'development'],
        `${event.agent}${event.program ? ` (${event.program})` : ''} does the work, in a new session (${event.conversation})`,
      );
    case 'agent_line_skipped':
      return line('Runner', `${event.agent} printed a line that is not ACP, which is skipped: ${event.line}`);
    default:
      return undefined;
  }
}
