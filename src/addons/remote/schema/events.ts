import * as z from 'zod';
import { event } from '../../../core/event';

export const MACHINE_EVENTS = [
  /** The mission's steps wait from here on. The event is recorded again if the reason changes. */
  event('machine_lost', { machine: z.string(), reason: z.string() }),
  /** The machine is back. Any command that was running there has ended, as after the death of a runner. */
  event('machine_reached', { machine: z.string() }),
] as const;
