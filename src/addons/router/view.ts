import type { EventLine } from '../../core/event-line';
import { describeDecision, triggerLine } from './model/look-up';
import type { RouterEvent } from './schema/events';
import type { Router } from './schema/state';

/** Returns the log line for an event, or undefined for bookkeeping. The event must already be applied to `router`. */
export function describeRouterEvent(event: RouterEvent, router: Router): EventLine | undefined {
  const line = (who: string, text: string, tone: EventLine['tone'] = 'plain'): EventLine => ({ who, text, tone });
  switch (event.type) {
    case 'router_started':
      return line('Router', `Serving${event.address ? `, and listening on ${event.address}` : ''}.`, 'good');
    case 'models_changed':
      return line('Router', 'It has been given other models or keys.');
    case 'warning_given':
      return line('Router', event.text, 'bad');
    case 'routing_failed':
      return line('Router', `Events wait for the light model. ${event.reason}`, 'bad');
    case 'trigger_taken': {
      const trigger = router.triggers.get(router.keys.get(event.trigger.key) ?? '');
      return trigger && line(trigger.id, `${triggerLine(trigger).slice(trigger.id.length + 1)} in ${trigger.thread}`);
    }
    case 'trigger_decided': {
      const decision = router.triggers.get(event.trigger)?.decisions.findLast(({ at }) => at === event.at);
      return decision && line(event.trigger, describeDecision(decision));
    }
    case 'task_launched':
      return line(event.task, `Its mission is ${event.mission}.`);
    case 'task_held':
      return line(event.task, "Paused, since today's shared budget is spent.", 'asks');
    case 'task_released':
      return line(event.task, 'It may go on again.');
    case 'task_postponed':
      return line(event.task, `Held up, and tried again later. ${event.reason}`, 'bad');
    case 'task_dropped':
      return line(event.task, `Dropped. ${event.reason}`, event.reply ? 'bad' : 'plain');
    case 'task_reported':
      return line(event.task, event.text, event.mark.startsWith('done') ? 'good' : 'asks');
    case 'branch_committed':
      return line(event.task, `${event.isPushed ? 'Pushed' : 'Committed'} to ${event.branch}.`);
    case 'pull_opened':
      return line(event.task, `Its pull request is ${event.url}`);
    case 'publishing_failed':
      if (event.reason === undefined) return undefined;
      return line(event.task, `Its result could not be published. ${event.reason}`, 'bad');
    case 'delivery_returned': {
      const { task, trigger } = router.deliveries.get(event.delivery) ?? {};
      return (
        task &&
        line(task.id, `${event.how === 'unread' ? 'Did not read' : 'Handed back'} ${trigger?.id}. ${event.reason}`)
      );
    }
    case 'reply_postponed':
    case 'reply_dropped': {
      const outcome = event.type === 'reply_dropped' ? 'could not be sent' : 'is tried again later';
      return line('Router', `A reply to ${router.replies.get(event.reply)?.thread} ${outcome}. ${event.reason}`, 'bad');
    }
    default:
      return undefined;
  }
}
