import { ROLE_NAMES } from '../../core/conversation';
import { type EventLine, line } from '../../core/event-line';
import type { Event, EventOf } from '../../core/events';
import type { Mission } from '../../core/mission';
import { oneLine, plural, someOf, type Translate } from '../../lib/text';
import { describeRecoveryAction } from './model/patrol/escalation';

export function describeSupervisionEvent(event: Event, t: Translate): EventLine | undefined {
  return describePatrolEvent(event, t) ?? describeSubagentEvent(event);
}

function describePatrolEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'course_judged':
      if (event.verdict === 'unknown') return line('Runner', t("Master's model gave no judgement of the course"));
      if (event.verdict === 'on_course') return line('Master', t('Finds Development on course'));
      return line('Master', t('Finds Development {0}: {1}', t(event.verdict), event.text), 'bad');
    case 'habits_noticed':
      return line(
        'Master',
        t('In {0}: {1}', event.slice, event.findings.map(({ path, text }) => `${path}: ${text}`).join(' ')),
        'bad',
      );
    case 'recovery_started':
      return recoveryLine(event, t);
    case 'advice_given':
      if (!event.text)
        return line('Master', t('No advice or new plan came of that: the model had none, or could not be reached'));
      return event.models.length > 0
        ? line('Master', t('Advice from {0}: {1}', event.models.join(', '), event.text))
        : undefined;
    case 'features_replanned': {
      const ids = event.features.map(({ id }) => id);
      return line('Master', t('Replanned what is left as {0}: {1}', someOf(ids, 8, ', ', t), event.reason));
    }
    case 'question_deferred':
      return line('Runner', t('Other features go on while {0} waits for your answer', event.feature));
    case 'question_raised':
      return line('Runner', t('Nothing else can go on until you answer about {0}', event.feature), 'asks');
    default:
      return undefined;
  }
}

function recoveryLine(event: EventOf<'recovery_started'>, t: Translate): EventLine {
  const { role, rung, stall } = event;
  const name = t(ROLE_NAMES[role]);
  if (stall.kind === 'owner')
    return line('Owner', t('Called for {0}, for {1}', describeRecoveryAction(event, t), name));
  const reason = stall.reason.replace(/\.$/, '');
  return line(
    'Master',
    rung === 'blocker'
      ? t('{0} is stalled: {1}. Nothing is left to try', name, reason)
      : t('{0} is stalled: {1}. Trying {2}', name, reason, describeRecoveryAction(event, t)),
    'bad',
  );
}

function describeSubagentEvent(event: Event): EventLine | undefined {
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

export function describeParked({ patrol: { parked } }: Mission): string[] {
  return [...parked].map(([feature, why]) => `${feature} waits for you: ${why}`);
}
