import type { Event, EventOf } from '../../../core/events';
import { succeeded } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { initialNoteState, type Note, NOTE_NAMES, notesOf } from '../schema/state';
import { applyRebuild } from './rebuild-fold';

export function applyNotes(mission: Mission, event: Event): void {
  const { seq, at } = event;
  applyRebuild(mission, event);
  trackUnnotedWork(mission, event);
  switch (event.type) {
    case 'note_recorded': {
      const { role, kind, text, replaces } = event;
      if (replaces !== undefined) drop(mission, (note) => note.kind === kind && note.text === replaces && !note.relay);
      mission.notes.entries.push({ at, role, kind, text });
      break;
    }
    case 'note_ticked':
      drop(mission, ({ kind, text }) => kind === 'todo' && text === event.text);
      break;
    case 'note_dropped':
      drop(mission, ({ kind, text, relay }) => kind === event.kind && text === event.text && !relay);
      break;
    case 'note_added': {
      const { kind, text } = event;
      if (kind) mission.notes.entries.push({ at, role: 'master', kind, text, relay: seq });
      const said = kind ? `A ${NOTE_NAMES[kind]} for the notes: ${text}` : text;
      mission.instructions.push({ seq, at, kind: 'message', text: said });
      break;
    }
    case 'note_struck':
      return removeEntry(mission, event);
    case 'facts_kept':
      for (const note of notesOf(mission, 'fact')) note.isKept = true;
      break;
    default:
  }
}

function drop(mission: Mission, isMeant: (note: Note) => boolean): Note | undefined {
  const index = mission.notes.entries.findIndex(isMeant);
  return index < 0 ? undefined : mission.notes.entries.splice(index, 1)[0];
}

/**
 * Removes a note or message that the owner deleted or ticked off. Open conversations are told of the change, and later
 * ones no longer get the text as the owner's instruction.
 */
function removeEntry(mission: Mission, { seq, at, kind, text, isDone }: EventOf<'note_struck'>): void {
  const note = drop(mission, (each) => each.kind === kind && each.text === text);
  mission.instructions = mission.instructions.filter(
    (each) => each.kind !== 'message' || (kind ? each.seq !== note?.relay : each.text !== text),
  );
  if (!isDone) mission.notes.deleted.push(text);
  const said = isDone ? 'is done' : 'is deleted from the notes, and no longer holds';
  mission.instructions.push({
    seq,
    at,
    kind: 'message',
    text: `This ${kind ? NOTE_NAMES[kind] : 'message'} ${said}: ${text}`,
  });
  mission.notes.unlisted.add(seq);
}

/** Tracks what Development has done since its last note. */
function trackUnnotedWork(mission: Mission, event: Event): void {
  const { unnoted } = mission.notes;
  switch (event.type) {
    case 'note_recorded':
      mission.notes.unnoted = {
        ...initialNoteState().unnoted,
        hasFailedPath: unnoted.hasFailedPath || event.kind === 'failed_path',
      };
      break;
    case 'slice_started':
      mission.notes.unnoted = initialNoteState().unnoted;
      break;
    case 'files_changed':
      for (const path of event.paths) unnoted.paths.add(path);
      break;
    case 'evidence_recorded':
      if (event.evidence.by === 'development' && !succeeded(event.evidence) && !event.evidence.stopped)
        unnoted.failures++;
      break;
    default:
  }
}
