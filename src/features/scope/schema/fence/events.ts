import * as z from 'zod';
import { Role } from '../../../../core/conversation';
import { event, REWRITE } from '../../../../core/event';
import { Actor, Violation } from '../../../../core/evidence';
import { Scope } from '../../../../core/plan';
import { Edit } from '../../../../core/snapshot';

const text = z.string();

export const FENCE_EVENTS = [
  /** `change` is what the owner asked for, and the rest is the fence that results. */
  event('scope_changed', { change: Scope, scope: Scope, grants: z.array(text) }),
  /** These paths in the scope hold glob characters and exist, so they mean themselves from now on. */
  event('literal_paths_found', { paths: z.array(text) }),
  /** `command` is the id of the command that was running. With none, a tool is about to write the edit. */
  event('files_changed', { paths: z.array(text), edits: z.array(Edit).optional(), command: text.optional() }),
  event('command_asked', { by: Role, command: text, prefixes: z.array(text) }),
  /** With a `refusal`, the command is not run. */
  event('command_answered', { refusal: text.optional(), always: z.boolean(), unattended: z.boolean() }),
  event('command_refused', { by: Role, command: text, why: text }),
  /** The project's own commands change these, as they did before any work. One that ends in a slash is build output. */
  event('files_churned', { paths: z.array(text) }),
  /** `edit` is the change, if it is kept. */
  event('violation_recorded', { violation: Violation, edit: Edit.optional() }),
  event('changes_set_aside', { by: z.enum([...Actor.options, 'owner']), evidence: text, ...REWRITE }),
  event('change_accepted', { evidence: text, ...REWRITE }),
  /** It is granted by `scope_changed`. */
  event('exception_requested', { paths: z.array(text), text }),
  event('exception_refused', { paths: z.array(text), text }),
  event('strays_found', { paths: z.array(text) }),
  /** All the files that an agent cannot change just now, because the owner has unsaved typing in them. */
  event('saves_awaited', { paths: z.array(text) }),
  event('files_skipped', { files: z.array(z.object({ path: text, why: text })) }),
] as const;
