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
  /** `base` is the branch that the owner was on. `beforeHooks` is the git tree without the commit hooks' changes. */
  event('slices_committed', {
    branch: text,
    commits: z.array(text),
    base: text.optional(),
    beforeHooks: text.optional(),
  }),
  /** The owner lets git's hooks run these files, as the mission has left them so far. */
  event('hooks_trusted', { paths: z.array(text) }),
  event('commits_pushed', { remote: text, branch: text, commit: text }),
] as const;
