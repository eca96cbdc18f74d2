import * as z from 'zod';
import { event, REWRITE } from '../../../core/event';

const text = z.string();

export const DELIVERY_EVENTS = [
  event('slices_undone', { slices: z.array(text), ...REWRITE }),
  /** Reverses the latest undo that has not been redone. */
  event('slices_redone', { slices: z.array(text), ...REWRITE }),
  /** `before` and `after` are snapshots of the owner's folder. `applied` is a snapshot of the worktree. */
  event('result_applied', { applied: text, ...REWRITE }),
  /** The files of an undo, a redo, an apply or an accepted change have all been written. */
  event('rewrite_finished', {}),
  event('slices_committed', { branch: text, commits: z.array(text) }),
] as const;
