import type { Evidence, Failure } from '../../../core/evidence';
import type { Snapshot } from '../../../core/snapshot';
import type { Entry, Occurrence, Rule } from './pitfall';

export interface PitfallState {
  lessons: Lesson[];
  /** Lessons and notes that the project's journal does not have yet, by their source. */
  unfiled: Map<string, Occurrence>;
  /** The rules in force. Undefined until the first `rules_pinned` event. */
  rules?: Rule[];
  /** The files and commands that Development's latest reply used. */
  recentlyUsed: { isCommand: boolean; subject: string }[];
  /** True if the open slice's handoff was refused and no file has changed since. */
  hasUnfixedRefusal: boolean;
  /** The slice's latest pitfall note. A restart may replay its tool call, which must not count as a recurrence. */
  lastCaution?: { text: string; mayBeReplayed: boolean };
}

/** A failure that the mission overcame, from which Master may record a pitfall. */
export interface Lesson {
  id: string;
  /** The slice that overcame the failure. */
  slice: string;
  /** What a handoff or validation found. Empty if the lesson is about a failing command, whose runs are in `runs`. */
  failures: Failure[];
  runs: Evidence[];
  /** The trees before the work, with the mistake and with the fix. */
  trees?: { before: Snapshot; mistake: Snapshot; fix: Snapshot };
  isDue: boolean;
  /** What Master recorded, and the id of the pitfall that it was filed under. */
  entry?: Entry;
  pitfall?: string;
}

export function initialPitfallState(): PitfallState {
  return { lessons: [], unfiled: new Map(), recentlyUsed: [], hasUnfixedRefusal: false };
}
