import { estimateTokens } from '../../../core/conversation';
import { type Mission, windowOf } from '../../../core/mission';
import { isDelegatesTable } from '../../supervision/schema/subagents/state';
import { NoteKind } from '../schema/events';
import { type Note, notesOf } from '../schema/state';

/**
 * Selects the newest notes that fit the token budget, and returns them oldest first. Takes from each kind in turn, so
 * that no kind crowds out another. `left` counts the notes that were left out.
 */
export function fittingNotes(mission: Mission): { shown: Note[]; left: number } {
  const kinds = NoteKind.options.map((kind) => notesOf(mission, kind));
  const ranked = kinds.flatMap((notes) =>
    notes.map((note, index) => ({ note, rank: notes.length - index + (isDelegatesTable(note.text) ? 5 : 0) })),
  );
  let room = Math.min(windowOf(mission) * 0.09, 9000);
  const fitting = new Set<Note>();
  for (const { note } of ranked.sort((a, b) => a.rank - b.rank)) {
    const size = estimateTokens(note.text) + 5;
    if (size > room) continue;
    room -= size;
    fitting.add(note);
  }
  return { shown: mission.notes.entries.filter((note) => fitting.has(note)), left: ranked.length - fitting.size };
}
