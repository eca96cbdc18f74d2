import type { Role } from '../../../core/conversation';
import type { NoteKind } from './events';

export interface NoteState {
  /** Those that stand, oldest first. */
  entries: Note[];
  /** What the owner has deleted from the notes. */
  deleted: string[];
  /** The instructions that only tell of such a deletion or a tick, by `seq`. */
  unlisted: Set<number>;
  /** What Development has done in the open slice since the last note, and whether it noted a failed path there. */
  unnoted: { paths: Set<string>; failures: number; hasFailedPath: boolean };
  /** Set if the mission was made from its files. `slices` are the lines of those that were finished by then. */
  rebuilt?: { slices: string[] };
  /** Its contract is not the one that was approved, which had this mark. */
  editedFrom?: string;
}

export interface Note {
  at: string;
  /** One that was read from the page counts as Master's. */
  role: Role;
  kind: NoteKind;
  text: string;
  /** Set for the owner's own: the `seq` of the instruction that tells the agents of it. */
  relay?: number;
  /** It has gone to the project's file of facts. */
  isKept?: boolean;
}

export const NOTE_NAMES: Record<NoteKind, string> = {
  fact: 'fact',
  decision: 'decision',
  failed_path: 'failed path',
  pitfall: 'pitfall',
  todo: 'to-do',
};

export function initialNoteState(): NoteState {
  return {
    entries: [],
    deleted: [],
    unlisted: new Set(),
    unnoted: { paths: new Set(), failures: 0, hasFailedPath: false },
  };
}

/** The notes of these kinds that still stand, oldest first. */
export function notesOf({ notes }: { notes: NoteState }, ...kinds: NoteKind[]): Note[] {
  return notes.entries.filter((note) => kinds.includes(note.kind));
}
