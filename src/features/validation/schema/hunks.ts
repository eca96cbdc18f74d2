import * as z from 'zod';
import { event } from '../../../core/event';
import { Feature } from '../../../core/plan';
import { Hunk, HunkResult } from '../../proof/schema/hunk';

const text = z.string();

export const HUNK_EVENTS = [
  /** A hunk was taken back from the tree at the end of `slice`. It may be an earlier slice's, which is tried again. */
  event('hunk_tried', { slice: text, id: text, hunk: Hunk, result: HunkResult, seconds: z.number() }),
  /**
   * `lines` has the new place of each earlier hunk that the slice moved, or null if its result no longer holds.
   * `isFailing` is true if tests fail that passed at the baseline. `error` is what ended the work early.
   */
  event('hunks_finished', {
    slice: text,
    lines: z.record(text, z.number().nullable()),
    isFailing: z.boolean(),
    error: text.optional(),
  }),
  /** Development was asked to test these hunks, in the assignment `feature` or, without it, in a message. */
  event('tests_requested', { hunks: z.array(text), feature: Feature.optional() }),
] as const;

export interface HunkState {
  tried: Map<string, TriedHunk>;
  /** The slices whose hunks have been tried. */
  finished: Set<string>;
  isFailing: boolean;
  seconds: number;
  /** The id of the one feature that only adds tests. */
  feature?: string;
}

export interface TriedHunk extends Hunk, HunkResult {
  id: string;
  /** The slice at whose end it was last tried. */
  slice: string;
  isSent: boolean;
}

export function initialHunkState(): HunkState {
  return { tried: new Map(), finished: new Set(), isFailing: false, seconds: 0 };
}
