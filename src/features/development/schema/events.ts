import * as z from 'zod';
import { event } from '../../../core/event';
import { Failure } from '../../../core/evidence';
import { Edit, FileChange } from '../../../core/snapshot';

/**
 * `failing`: handed off while its own checks still fail. `blocked`: Development says that it cannot go on. `cut`: ended
 * early, because the owner undid or changed work in mid-slice.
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
    /** The size of the diff, without generated files. Counting stops once it is worth a review. */
    diffBytes: z.number().optional(),
    /** The files that Development's tools wrote and that git ignores. */
    ignored: z.array(text),
    /** `SliceChange` documents these three fields. `base` replaces the snapshot that the slice started on. */
    base: text.optional(),
    shared: z.array(text).optional(),
    ignoredEdits: z.array(Edit).optional(),
    failures: z.array(Failure),
  }),
] as const;
