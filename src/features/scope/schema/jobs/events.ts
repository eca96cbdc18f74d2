import * as z from 'zod';
import { event } from '../../../../core/event';
import { Actor } from '../../../../core/evidence';

const text = z.string();

export const JOB_EVENTS = [
  /**
   * `evidence_recorded` or `command_interrupted` follows. `snapshot` includes the extra files that the fence watches. A
   * `probe` changes no file, and needs no such outcome.
   */
  event('command_started', {
    id: text,
    by: Actor,
    command: text,
    snapshot: text,
    confined: z.boolean(),
    probe: z.boolean().optional(),
    /** The command runs in a clean checkout, so no change in the work tree is its doing. */
    inCheckout: z.boolean().optional(),
  }),
  /** Without an `id`, the event applies to every open command. */
  event('command_interrupted', { id: text.optional(), command: text }),
  /** The changes made by the running commands have been handled up to this snapshot. */
  event('watch_moved', { snapshot: text, confined: z.boolean() }),
  event('job_started', { id: text, by: Actor, command: text }),
  /** The processes that a command left behind (see `Evidence.leftRunning`) have ended. */
  event('children_ended', { id: text, ending: z.enum(['exited', 'stopped', 'deadline']), notices: z.array(text) }),
  /** Without a `conversation`, the reports were delivered as a tool's result. */
  event('jobs_reported', { keys: z.array(text), conversation: text.optional() }),
] as const;
