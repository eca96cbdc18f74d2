import type { Event } from '../../../core/events';
import type { Mission } from '../../../core/mission';

/** Folds the owner's options and messages, and every halt and resume. */
export function applySteering(mission: Mission, event: Event): void {
  switch (event.type) {
    case 'options_changed':
      mission.options = { ...mission.options, ...event.options };
      break;
    case 'message_sent':
      mission.instructions.push({
        seq: event.seq,
        at: event.at,
        kind: 'message',
        text: event.text,
        ...(event.images && { images: event.images }),
      });
      break;
    case 'mission_paused':
      mission.halt = { status: 'paused', reason: event.reason, cause: event.cause };
      break;
    case 'mission_blocked':
      mission.halt = { status: 'blocked', reason: event.reason };
      break;
    case 'mission_stopped':
      mission.halt = { status: 'stopped', reason: event.reason };
      break;
    case 'mission_resumed':
      mission.halt = undefined;
      break;
    default:
  }
}
