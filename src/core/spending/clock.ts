import type { Event, EventOf } from '../events';
import type { Mission } from '../mission';

/**
 * Time is charged up to each of these events, because only a working runner records them. Other events leave the clock
 * alone, so an owner's command days after a runner died costs no time.
 */
const SIGNS_OF_WORK = new Set<Event['type']>([
  'model_called',
  'model_replied',
  'model_dropped',
  'model_retried',
  'model_awaited',
  'tool_called',
  'command_started',
  'evidence_recorded',
  'validation_started',
  'validation_finished',
  'mission_blocked',
]);

/** These events end an idle period, which is not charged. */
const STARTS = new Set<Event['type']>(['runner_started', 'mission_resumed', 'gate_requested']);

/** Converts a time that was read before the system clock was set back to the clock's new setting. */
export function setBack(time: number, { at, seconds }: EventOf<'clock_set_back'>): number {
  const now = Date.parse(at);
  return time > now ? Math.max(now, time - seconds * 1000) : time;
}

/** Charges working time, unless the mission is waiting, halted or done. Call it before the event is applied. */
export function chargeTime(
  { spent, question, halt, proof, remote: { offline } }: Mission,
  event: Event,
  at: number,
): void {
  const chargeUpTo = (time: number): void => {
    spent.milliseconds += Math.max(0, time - spent.clockAt);
    spent.clockAt = Math.max(spent.clockAt, time);
  };
  if (question || offline || halt || proof || spent.awaited.size > 0 || STARTS.has(event.type)) {
    spent.clockAt = spent.runningSince = at;
  } else if (event.type === 'runner_woke') {
    // Other events may have been charged since the machine woke, so the sleep is subtracted rather than skipped.
    chargeUpTo(at);
    const slept = at - Math.max(spent.runningSince, at - event.sleptSeconds * 1000);
    spent.milliseconds = Math.max(0, spent.milliseconds - Math.max(0, slept));
  } else if (event.type === 'clock_set_back') {
    spent.clockAt = setBack(spent.clockAt, event);
    spent.runningSince = setBack(spent.runningSince, event);
  } else if (SIGNS_OF_WORK.has(event.type) || (event.type === 'mission_paused' && event.cause !== 'owner')) {
    chargeUpTo(at);
    if (event.type === 'model_retried')
      spent.clockAt = spent.runningSince = Math.max(spent.clockAt, at + event.waitSeconds * 1000);
  }
}
