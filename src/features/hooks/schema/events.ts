import * as z from 'zod';
import { event } from '../../../core/event';
import { Moment } from './hook';

const text = z.string();

/** `id` is one run's, and `name` the hook's, which is the same in every mission. */
const RUN = { id: text, name: text, on: Moment };

export const HOOK_EVENTS = [
  /** Development is handing off, so the hooks that guard a handoff are due now. */
  event('hooks_requested', { slice: text }),
  event('hook_started', RUN),
  /** `ending` is like "exited with 1". A hook on the work tree has `evidence`; one that notifies has none. */
  event('hook_finished', { ...RUN, passed: z.boolean(), seconds: z.number(), ending: text, evidence: text.optional() }),
  /** The other outcome: a pause or a crash cut it short. */
  event('hook_interrupted', RUN),
] as const;
