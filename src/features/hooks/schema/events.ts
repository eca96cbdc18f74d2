import * as z from 'zod';
import { event } from '../../../core/event';
import { Moment } from './hook';

const text = z.string();

/** `id` identifies the run. `name` identifies the hook, and is the same in every mission. */
const RUN = { id: text, name: text, on: Moment };

export const HOOK_EVENTS = [
  /** Development is handing off, so the hooks that guard a handoff are due now. */
  event('hooks_requested', { slice: text }),
  event('hook_started', RUN),
  /** `ending` is like "exited with 1". A hook on the work tree has `evidence`; one that notifies has none. */
  event('hook_finished', { ...RUN, passed: z.boolean(), seconds: z.number(), ending: text, evidence: text.optional() }),
  /** A pause or a crash ended the run early. */
  event('hook_interrupted', RUN),
] as const;
