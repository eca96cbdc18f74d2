import type { Evidence, Failure } from '../../../core/evidence';
import type { Snapshot } from '../../../core/snapshot';
import type { Entry, Met, Rule } from './pitfall';

export interface PitfallState {
  lessons: Lesson[];
  /** Lessons and notes that the project's journal does not have yet, by their source. */
  unfiled: Map<string, Met>;
  /** Undefined until they are pinned. */
  rules?: Rule[];
  /** What the calls of Development's latest reply were about. */
  reached: { isCommand: boolean; subject: string }[];
  /** A handoff of the open slice was refused, and no file has changed since. */
  hasUnfixedRefusal: boolean;
  /** The slice's latest pitfall note. After a restart its call may be made again, which is no recurrence. */
  lastCaution?: { text: string; mayComeAgain: boolean };
}

/** A failure that was overcome. */
export interface Lesson {
  id: string;
  /** The slice that overcame it. */
  slice: string;
  /** What a handoff or a validation found, or else the runs of a command that failed. */
  failures: Failure[];
  runs: Evidence[];
  /** The trees before the work, with the mistake and with the fix. */
  trees?: { before: Snapshot; mistake: Snapshot; fix: Snapshot };
  isDue: boolean;
  /** What Master recorded, and the id of the pitfall that it went to. */
  entry?: Entry;
  pitfall?: string;
}

export function initialPitfallState(): PitfallState {
  return { lessons: [], unfiled: new Map(), reached: [], hasUnfixedRefusal: false };
}
