import * as z from 'zod';
import { event } from '../../../core/event';

export const MACHINE_EVENTS = [
  /** The mission's steps wait from here on. It comes again when the reason has changed. */
  event('machine_lost', { machine: z.string(), reason: z.string() }),
  /** Whatever ran there has ended, as it would have with a runner that died. */
  event('machine_reached', { machine: z.string() }),
] as const;
