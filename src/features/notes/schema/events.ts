import * as z from 'zod';
import { Role } from '../../../core/conversation';
import { event } from '../../../core/event';

export const NoteKind = z.enum(['fact', 'decision', 'failed_path', 'pitfall', 'todo']);
export type NoteKind = z.infer<typeof NoteKind>;

const text = z.string();
const texts = z.array(text);

export const NOTE_EVENTS = [
  /** `replaces` is the text of an earlier note, which no longer stands. */
  event('note_recorded', { role: Role, kind: NoteKind, text, replaces: text.optional() }),
  event('note_ticked', { role: Role, text }),
  /** These two are a person's edits to NOTES.md. With no `kind`, the text is a message. */
  event('note_added', { kind: NoteKind.optional(), text }),
  event('note_struck', { kind: NoteKind.optional(), text, isDone: z.boolean() }),
  /** `added` is how many of the mission's facts the project's file did not have yet. */
  event('facts_kept', { added: z.number() }),

  /** The mission is made from its files under `.agent/`, since it has no journal here. */
  event('mission_rebuilt', {
    /** The mark of the contract that was approved, if its file has been edited since. */
    editedFrom: text.optional(),
    grants: texts.optional(),
    notes: z.array(z.object({ kind: NoteKind, text })).optional(),
    slices: texts.optional(),
  }),
] as const;
