import type { Role } from '../../../core/conversation';
import type { NoteKind } from './events';

export interface NoteState {
  /** The current notes, oldest first. */
  entries: Note[];
  /** What the owner has deleted from the notes. */
  deleted: string[];
  /** The `seq` of each instruction that only reports a deletion or a tick. NOTES.md does not list these. */
  unlisted: Set<number>;
  /** What Development has done in the open slice since the last note, and whether it noted a failed path there. */
  unnoted: { paths: Set<string>; failures: number; hasFailedPath: boolean };
  /** Set if the mission was rebuilt from its files. `slices` has a line for each slice that had finished by then. */
  rebuilt?: { slices: string[] };
  /** The digest of the approved contract, if the mission was rebuilt from a contract that differs from it. */
  editedFrom?: string;
}

export interface Note {
  at: string;
  /** A note that was imported from NOTES.md is attributed to Master. */
  role: Role;
  kind: NoteKind;
  text: string;
  /** Set if the owner wrote the note: the `seq` of the instruction that passes it on to the agents. */
  relay?: number;
  /** Whether the note has been copied to the project's facts file. */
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

/** Returns the current notes of these kinds, oldest first. */
export function notesOf({ notes }: { notes: NoteState }, ...kinds: NoteKind[]): Note[] {
  return notes.entries.filter((note) => kinds.includes(note.kind));
}
