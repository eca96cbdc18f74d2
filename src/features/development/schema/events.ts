import * as z from 'zod';
import { event } from '../../../core/event';
import { Failure } from '../../../core/evidence';
import { Edit, FileChange } from '../../../core/snapshot';

/**
 * `failing`: handed off with its own checks still red. `blocked`: Development says that it cannot go on.
 * `cut`: the owner undid work while it was under way.
 */
export const SliceOutcome = z.enum(['done', 'failing', 'blocked', 'cut']);
export type SliceOutcome = z.infer<typeof SliceOutcome>;

const text = z.string();

export const DEVELOPMENT_EVENTS = [
  event('slice_started', { id: text, feature: text, snapshot: text }),
  event('handoff_refused', { slice: text, summary: text, failures: z.array(Failure) }),
  event('slice_finished', {
    slice: text,
    outcome: SliceOutcome,
    summary: text,
    snapshot: text,
    changes: z.array(FileChange),
    /** Files that its tools wrote and that git ignores. */
    ignored: z.array(text),
    /** These three are as in `SliceChange`. `base` replaces the snapshot that the slice started on. */
    base: text.optional(),
    shared: z.array(text).optional(),
    ignoredEdits: z.array(Edit).optional(),
    failures: z.array(Failure),
  }),
] as const;
