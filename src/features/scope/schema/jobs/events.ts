import * as z from 'zod';
import { event } from '../../../../core/event';
import { Actor } from '../../../../core/evidence';

const text = z.string();

export const JOB_EVENTS = [
  /** Its outcome is `evidence_recorded` or `command_interrupted`. `snapshot` also holds what the fence watches. A `probe` changes no file, and needs no outcome. */
  event('command_started', {
    id: text,
    by: Actor,
    command: text,
    snapshot: text,
    confined: z.boolean(),
    probe: z.boolean().optional(),
  }),
  /** With no `id`, it is the only open one. */
  event('command_interrupted', { id: text.optional(), command: text }),
  /** The changes of the commands that still run are accounted for up to this tree. */
  event('watch_moved', { snapshot: text, confined: z.boolean() }),
  event('job_started', { id: text, by: Actor, command: text }),
  /** The end of what a command with `leftRunning` evidence had left. */
  event('children_ended', { id: text, ending: z.enum(['exited', 'stopped', 'deadline']), notices: z.array(text) }),
  /** With no `conversation`, the reports went back as a tool's result. */
  event('jobs_reported', { keys: z.array(text), conversation: text.optional() }),
] as const;
