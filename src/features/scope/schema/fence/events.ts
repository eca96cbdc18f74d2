import * as z from 'zod';
import { Role } from '../../../../core/conversation';
import { event, REWRITE } from '../../../../core/event';
import { Actor, Violation } from '../../../../core/evidence';
import { KnownHost } from '../../../../core/hosts';
import { Scope } from '../../../../core/plan';
import { Edit } from '../../../../core/snapshot';

const text = z.string();

export const FENCE_EVENTS = [
  /** `change` is what the owner asked for, and the rest is the fence that results. */
  event('scope_changed', { change: Scope, scope: Scope, grants: z.array(text) }),
  /** These scope entries contain glob characters but name real paths, so they are matched literally from now on. */
  event('literal_paths_found', { paths: z.array(text) }),
  /** `command` is the id of the command that was running. Without it, a file tool is about to write the edit. */
  event('files_changed', { paths: z.array(text), edits: z.array(Edit).optional(), command: text.optional() }),
  event('command_asked', { by: Role, command: text, prefixes: z.array(text) }),
  /** With a `refusal`, the command is not run. */
  event('command_answered', { refusal: text.optional(), always: z.boolean(), unattended: z.boolean() }),
  event('command_refused', { by: Role, command: text, why: text }),
  /**
   * Generated paths: the project's own commands changed these before any agent had worked. One that ends in a slash is
   * a folder of build output.
   */
  event('files_churned', { paths: z.array(text) }),
  /** `edit` is present if the change stays on disk. */
  event('violation_recorded', { violation: Violation, edit: Edit.optional() }),
  /** A change was reverted, and saved as the patch whose id is `evidence`. */
  event('changes_set_aside', { by: z.enum([...Actor.options, 'owner']), evidence: text, ...REWRITE }),
  /** The owner reapplied the patch whose id is `evidence`. */
  event('change_accepted', { evidence: text, ...REWRITE }),
  /** Development asks for an exception to the scope. `scope_changed` grants it. */
  event('exception_requested', { paths: z.array(text), text }),
  event('exception_refused', { paths: z.array(text), text }),
  /** The full list of the hosts that the plan names, besides those in the options. */
  event('hosts_found', { hosts: z.array(KnownHost) }),
  /** Development asks that commands may reach these hosts. */
  event('hosts_requested', { hosts: z.array(text), text }),
  /** With a `refusal`, the hosts stay closed. */
  event('hosts_answered', { hosts: z.array(text), refusal: text.optional() }),
  /** Out-of-scope changes are still on disk, and the owner is asked to keep or revert them. */
  event('strays_found', { paths: z.array(text) }),
  /** The full list of files that an agent cannot change right now, because the owner has unsaved edits in them. */
  event('saves_awaited', { paths: z.array(text) }),
  /** The full list of files that snapshots leave out. */
  event('files_skipped', { files: z.array(z.object({ path: text, why: text })) }),
] as const;
