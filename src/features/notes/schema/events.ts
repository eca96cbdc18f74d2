import * as z from 'zod';
import { Role } from '../../../core/conversation';
import { event } from '../../../core/event';

export const NoteKind = z.enum(['fact', 'decision', 'failed_path', 'pitfall', 'todo']);
export type NoteKind = z.infer<typeof NoteKind>;

const text = z.string();
const texts = z.array(text);

export const NOTE_EVENTS = [
  /** `replaces` is the text of an earlier note, which this one removes. */
  event('note_recorded', { role: Role, kind: NoteKind, text, replaces: text.optional() }),
  event('note_ticked', { role: Role, text }),
  event('note_dropped', { role: Role, kind: NoteKind, text }),
  /** A person added to NOTES.md, or deleted or ticked off ("struck") an entry. With no `kind`, it is a message. */
  event('note_added', { kind: NoteKind.optional(), text }),
  event('note_struck', { kind: NoteKind.optional(), text, isDone: z.boolean() }),
  /** `added` is how many of the mission's facts the project's file did not have yet. */
  event('facts_kept', { added: z.number() }),

  /** The mission was rebuilt from its files under `.agent/`, because this clone has no journal for it. */
  event('mission_rebuilt', {
    /** The digest of the approved contract, if the contract's file has been edited since. */
    editedFrom: text.optional(),
    grants: texts.optional(),
    notes: z.array(z.object({ kind: NoteKind, text })).optional(),
    slices: texts.optional(),
  }),
] as const;
