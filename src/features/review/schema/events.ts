import * as z from 'zod';
import { event } from '../../../core/event';
import { Finding } from '../../../core/evidence';
import { Feature } from '../../../core/plan';
import { Review } from './review';

const text = z.string();

export const REVIEW_EVENTS = [
  /** `earlier` are the slices before this one that the same review read. */
  event('slice_inspected', { slice: text, earlier: z.array(text).optional(), findings: z.array(Finding) }),
  /** The errors in one file that the editor did not show before the mission changed it. */
  event('errors_reported', { path: text, findings: z.array(Finding) }),
  /** Development gets these findings: in a message, or in a fixup, an assignment of their own, which is `feature`. */
  event('findings_sent', { ids: z.array(text), feature: Feature.optional() }),
  /** A finding asks for the opposite of an earlier one. Both fields are ids of findings. */
  event('reversal_noticed', { earlier: text, later: text }),
  /** Nothing else can go on, so the mission waits for the owner to choose between these two findings. */
  event('reversal_found', { earlier: text, later: text }),
  /** `ruling` is what the owner wants in place of the later finding. Without it, the later finding is kept. */
  event('reversal_ruled', { ruling: text.optional() }),
  event('review_requested', { slice: text }),
  event('slice_reviewed', { review: Review, unattended: z.boolean() }),
] as const;
