import type { RaisedFinding } from '../../../core/evidence';
import type { Review } from './review';

export interface ReviewState {
  calibration?: Calibration;
  history: Review[];
  /** The review that each revising feature is to act on. */
  revisions: Map<string, Review>;
  findings: RaisedFinding[];
}

/** The owner's review of the first slice of real behaviour. */
export interface Calibration {
  /** Of the event that last asked for the review. */
  seq: number;
  /** That slice, and then each that revised it. */
  slices: string[];
  state: 'open' | 'revising' | 'approved';
}

export function initialReviewState(): ReviewState {
  return { history: [], revisions: new Map(), findings: [] };
}
