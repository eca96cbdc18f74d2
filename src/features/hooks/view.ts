import { type EventLine, line } from '../../core/event-line';
import type { Event } from '../../core/events';
import type { Mission } from '../../core/mission';
import { type Hook, type Moment, notifies } from './schema/hook';

const MOMENTS: Record<Moment, string> = {
  change: 'on a code change',
  slice: 'at each handoff',
  milestone: 'at each milestone',
  owner: 'when you are needed',
  end: 'at the end',
};

/** Describes a hook's outcome for the log. A `change` hook that passes is routine, and gets no line. */
export function describeHookEvent(event: Event): EventLine | undefined {
  if (event.type === 'hook_interrupted') return line('Runner', `The hook "${event.name}" was interrupted`, 'bad');
  if (event.type !== 'hook_finished' || (event.passed && event.on === 'change')) return undefined;
  return event.passed
    ? line('Runner', `Ran the hook "${event.name}"`, 'plain', event.evidence)
    : line('Runner', `The hook "${event.name}" ${event.ending}`, 'bad', event.evidence);
}

/** Returns the label that precedes a hook's command when the owner is asked to approve it. */
export function hookLabel(hook: Hook): string {
  return `a hook ${MOMENTS[hook.on]}${notifies(hook) ? ', with your rights and no sandbox' : ''}`;
}

/** Returns a warning for each hook whose last run did not pass. The text is not escaped. */
export function hookCaveats({ hooks: { outcomes } }: Mission): string[] {
  return [...outcomes].flatMap(([name, { passed, ending, evidence }]) =>
    passed ? [] : [`The hook "${name}" did not pass: its last run ${ending}${evidence ? ` (${evidence})` : ''}.`],
  );
}

/** Returns a warning for each started hook, for use when no runner is alive to finish it. The text is not escaped. */
export function unfinishedHooks({ hooks: { pendingRuns } }: Mission): string[] {
  return pendingRuns.flatMap(({ hook, hasStarted }) =>
    hasStarted ? [`The hook "${hook.name}" was interrupted.`] : [],
  );
}
