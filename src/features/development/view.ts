import { type EventLine, failureLine, line } from '../../core/event-line';
import type { Event, EventOf } from '../../core/events';
import { plural, type Translate } from '../../lib/text';

export function describeDevelopmentEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'slice_started':
      return line('Development', t('Started {0} ({1})', event.feature, event.id));
    case 'handoff_refused':
      return failureLine(t('Refused the handoff'), event.failures, t);
    case 'slice_finished':
      return sliceLine(event, t);
    default:
      return undefined;
  }
}

function sliceLine({ outcome, summary, changes, failures }: EventOf<'slice_finished'>, t: Translate): EventLine {
  if (outcome === 'blocked') return line('Development', t('Cannot go on: {0}', summary), 'bad');
  if (outcome === 'cut') return line('Runner', t('Ended the slice that was under way'));
  if (outcome === 'failing') return failureLine(t('Closed the slice with failing checks'), failures, t);
  return line(
    'Development',
    t('Handed off, with {0} changed: {1}', plural(changes.length, 'file', t), summary),
    'good',
  );
}
