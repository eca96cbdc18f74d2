import { type EventLine, line } from '../../core/event-line';
import type { Event } from '../../core/events';
import type { Options } from '../../core/options';
import { dollars } from '../../core/spending/budget';
import { grouped, plural, type Translate } from '../../lib/text';

export function describeSteeringEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'options_changed':
      return line('Owner', describeOptions(event.options, t));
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

function describeOptions(options: Partial<Options>, t: Translate): string {
  const { maxCost, maxMinutes, maxSteps, maxTokens, ...others } = options;
  const budgets = [
    maxCost && dollars(maxCost),
    maxMinutes && t('{0} minutes', grouped(maxMinutes)),
    maxSteps && plural(maxSteps, 'step', t),
    maxTokens && plural(maxTokens, 'token', t),
  ].filter(Boolean);
  const settings = Object.entries(others).map(([name, value]) => describeSetting(name, value, t));
  return [
    budgets.length > 0 && t('Set the budget to {0}', budgets.join(', ')),
    settings.length > 0 && t('Changed the settings: {0}', settings.join('; ')),
  ]
    .filter(Boolean)
    .join('. ');
}

/** Gives an option's name in words, with its value unless that is a structure, such as a hook or a table of prices. */
function describeSetting(name: string, value: unknown, t: Translate): string {
  const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const values = [typeof value === 'boolean' ? (value ? t('on') : t('off')) : value].flat();
  return values.some((each) => typeof each === 'object') ? words : `${words} = ${values.join(', ') || t('none')}`;
}
