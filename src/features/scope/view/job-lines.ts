import { ROLE_NAMES } from '../../../core/conversation';
import { type EventLine, line } from '../../../core/event-line';
import type { Event } from '../../../core/events';
import { oneLine } from '../../../lib/text';

const ENDINGS = { exited: 'has ended', stopped: 'was stopped', deadline: 'was ended at its deadline' };

export function describeJobEvent(event: Event): EventLine | undefined {
  switch (event.type) {
    case 'command_interrupted':
      return line('Runner', `A command was interrupted: ${event.command}`);
    case 'job_started': {
      const who = event.by === 'runner' ? 'Runner' : ROLE_NAMES[event.by];
      return line(who, `Goes on while job ${event.id} runs: ${oneLine(event.command, 200)}`);
    }
    case 'children_ended':
      return line('Runner', `What ${event.id} had left running ${ENDINGS[event.ending]}.`, 'plain', event.id);
    default:
      return undefined;
  }
}
