import { type EventLine, line } from '../../core/event-line';
import type { Event } from '../../core/events';
import type { Translate } from '../../lib/text';

export function describeSteeringEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'options_changed':
      return line(
        'Owner',
        t(
          'Set {0}',
          Object.entries(event.options)
            .map(([name, value]) => `${name} to ${JSON.stringify(value)}`)
            .join(', '),
        ),
      );
    case 'message_sent':
      return line(
        'Owner',
        t('Said: {0}', [event.text, ...(event.images ?? []).map(({ name }) => `[${name}]`)].join(' ')),
      );
    case 'mission_paused':
      return event.cause === 'owner'
        ? line('Owner', t('Paused the mission'))
        : line('Runner', t('Paused: {0}', event.reason), 'bad');
    case 'mission_blocked':
      return line('Runner', t('Blocked: {0}', event.reason), 'bad');
    case 'mission_stopped':
      return line('Owner', t('Stopped the mission'));
    case 'mission_resumed':
      return event.revived
        ? line('Router', t('Started a runner for the work that is due'))
        : line('Owner', t('Resumed the mission'));
    default:
      return undefined;
  }
}
