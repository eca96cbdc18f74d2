import { agentBehind, displayName } from '../addons/acp/schema/agents';
import { plural, someOf, type Translate } from '../lib/text';
import { ROLE_NAMES } from './conversation';
import type { Event, EventOf } from './events';
import { describeFailure, type Failure } from './evidence';
import { describeDuration, describeForecast } from './figures';

/** An event in plain words, for every screen and file. The text may quote a model, and is not escaped. */
export interface EventLine {
  who: string;
  text: string;
  tone: 'plain' | 'good' | 'bad' | 'asks';
  /** The id of the evidence that has the details. */
  evidence?: string;
}

export function line(who: string, text: string, tone: EventLine['tone'] = 'plain', evidence?: string): EventLine {
  return { who, text, tone, evidence };
}

/** The line for a failed handoff or validation. It links to the evidence of the first failure that has any. */
export function failureLine(what: string, failures: Failure[], t: Translate): EventLine {
  const evidence = failures.flatMap((failure) => failure.evidence)[0];
  return line('Runner', `${what}: ${someOf(failures.map(describeFailure), 3, '; ', t)}`, 'bad', evidence);
}

/** Describes the events that belong to no feature: those of the runner, the models and the store. */
export function describeCoreEvent(event: Event, t: Translate): EventLine | undefined {
  switch (event.type) {
    case 'mission_started':
      return line(event.origin ? 'Router' : 'Owner', describeStart(event, t));
    case 'runner_started': {
      const models = [...new Set(Object.values(event.models).map(displayName))].join(', ');
      if (Object.values(event.models).some(agentBehind))
        return line(
          'Runner',
          event.sandbox
            ? t('Working with {0}, in {1}', models, event.sandbox)
            : t('Working with {0}, with no sandbox', models),
        );
      return line(
        'Runner',
        event.sandbox
          ? t('Working with the model {0}, in {1}', models, event.sandbox)
          : t('Working with the model {0}, with no sandbox', models),
      );
    }
    case 'runner_woke':
      return line('Runner', t('Woke after {0}, which is not charged', describeDuration(event.sleptSeconds, t)));
    case 'model_retried':
      return line(
        ROLE_NAMES[event.role],
        t('Trying the model again in {0}: {1}', describeDuration(Math.ceil(event.waitSeconds), t), event.reason),
      );
    case 'model_awaited':
      return line(ROLE_NAMES[event.role], t('Waiting for the editor: {0}', event.reason));
    case 'model_fell_back':
      return line(ROLE_NAMES[event.role], t('{0} stands in for {1}: {2}', event.to, event.from, event.reason), 'bad');
    case 'images_refused':
      return line(
        ROLE_NAMES[event.role],
        event.takesNone
          ? t('{0} takes no images, so it is only told their names: {1}', event.model, event.reason)
          : t('{0} refused an image, which is now left out: {1}', event.model, event.reason),
        'bad',
      );
    case 'forecast_made':
      return line('Runner', t('Forecast: {0}', describeForecast(event.forecast, t)));
    case 'conversation_closed':
      return line(
        'Runner',
        t('{0} gets a fresh conversation: {1}', t(ROLE_NAMES[event.role]), event.reason),
        event.cause === 'stuck' ? 'bad' : 'plain',
      );
    case 'snapshots_repaired':
      return event.losses.length === 0
        ? line('Runner', t('Repaired the damaged snapshots'))
        : line(
            'Runner',
            t('Repaired the damaged snapshots in part, and changed none of your files. {0}', event.losses.join(' ')),
            'bad',
          );
    case 'window_reported':
      return line('Runner', t('{0} has a window of {1}', event.model, plural(event.tokens, 'token', t)));
    case 'window_learnt':
      return line(
        'Runner',
        t("The model's window is smaller than was set. Keeping to {0}", plural(event.tokens, 'token', t)),
      );
    default:
      return undefined;
  }
}

function describeStart({ id, machine, place, plan }: EventOf<'mission_started'>, t: Translate): string {
  const { title } = plan.goal;
  if (machine && place)
    return t('Started mission {0} on the machine {1} in the worktree {2}: {3}', id, machine.name, place.root, title);
  if (machine) return t('Started mission {0} on the machine {1}: {2}', id, machine.name, title);
  return place
    ? t('Started mission {0} in the worktree {1}: {2}', id, place.root, title)
    : t('Started mission {0}: {1}', id, title);
}
