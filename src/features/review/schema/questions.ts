import type { RaisedFinding } from '../../../core/evidence';

export type ReviewQuestion =
  /** The first slice of real behaviour, or its revision, needs the owner's review. */
  | { kind: 'review'; slice: string }
  /** A finding of Acceptance asks for the opposite of an earlier one. */
  | { kind: 'reversal'; earlier: RaisedFinding; later: RaisedFinding };
