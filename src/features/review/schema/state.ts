import type { RaisedFinding } from '../../../core/evidence';
import type { Review } from './review';

export interface ReviewState {
  calibration?: Calibration;
  history: Review[];
  /** The review that each revision must address, by the id of its feature. */
  revisions: Map<string, Review>;
  findings: RaisedFinding[];
  /** The findings that each fixup must address, by the id of its feature. */
  fixups: Map<string, RaisedFinding[]>;
  /** The pairs of opposite findings that the owner has yet to choose between. They hold up only the gate. */
  reversals: { seq: number; earlier: RaisedFinding; later: RaisedFinding }[];
}

/** The owner's review of the first slice that implements real behaviour, which sets the pattern for later slices. */
export interface Calibration {
  /** The `seq` of the event that last requested the review. */
  seq: number;
  /** The id of that slice, followed by those of its revisions. */
  slices: string[];
  state: 'open' | 'revising' | 'approved';
}

export function initialReviewState(): ReviewState {
  return { history: [], revisions: new Map(), findings: [], fixups: new Map(), reversals: [] };
}
