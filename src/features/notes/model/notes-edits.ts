import type { NewEvent } from '../../../core/events';
import { featuresOf, type Mission } from '../../../core/mission';
import type { Plan } from '../../../core/plan';
import { NoteKind } from '../schema/events';
import { notesPage } from '../view/notes-page';
import { entriesIn, type Entry, keyOf } from './notes-entries';

export type NoteEdit = Extract<NewEvent, { type: 'note_added' | 'note_struck' }>;

/**
 * What a person did to the page `base`, which may be an old one, and that the mission does not have yet. With no
 * base, a line that is missing may never have been there, so nothing counts as deleted.
 */
export function noteEdits(mission: Mission, edited: string, base: string | undefined): NoteEdit[] {
  const before = new Map<string, Entry[]>();
  for (const entry of entriesIn(base ?? notesPage(mission)))
    before.set(keyOf(entry.text), [...(before.get(keyOf(entry.text)) ?? []), entry]);
  const now = entriesIn(edited);
  const stayed = now.filter((entry) => isInPlace(entry, before));
  const kept = new Set(stayed.map(({ text }) => keyOf(text)));
  const ticked = new Set(now.filter(({ isTicked }) => isTicked).map(({ text }) => keyOf(text)));
  const standing = [
    ...mission.notes.entries,
    ...mission.instructions.filter(({ kind }) => kind === 'message').map(({ text }) => ({ kind: undefined, text })),
  ];
  const struck = standing.flatMap(({ kind, text }): NoteEdit[] => {
    const key = keyOf(text);
    const isDone = kind === 'todo' && ticked.has(key);
    return isDone || (base !== undefined && before.has(key) && !kept.has(key))
      ? [{ type: 'note_struck', kind, text, isDone }]
      : [];
  });
  const plan = { ...mission.plan, features: featuresOf(mission) };
  const known = new Set(standing.map(({ kind, text }) => `${kind}:${keyOf(text)}`));
  const added = now
    .filter((entry) => !isInPlace(entry, before) && !(base === undefined && isDerived(entry, plan)))
    .map(noteOf)
    .filter(({ kind, text }) => known.size < known.add(`${kind}:${keyOf(text)}`).size);
  return [...struck, ...added.map((note): NoteEdit => ({ type: 'note_added', ...note }))];
}

/** A note that is moved among the kinds of note becomes one of the other kind. */
function isInPlace(entry: Entry, before: Map<string, Entry[]>): boolean {
  const olds = before.get(keyOf(entry.text)) ?? [];
  return olds.some((old) => old.part === entry.part || !kindOf(entry) || !kindOf(old));
}

function kindOf({ part }: Entry): NoteKind | undefined {
  return NoteKind.safeParse(part).data;
}

/** What stands under no heading of the notes is a message, which keeps its heading, such as "Never do". */
export function noteOf(entry: Entry): { kind?: NoteKind; text: string } {
  const { part, heading, text, isTicked } = entry;
  if (part === 'todo' && isTicked) return { text: `Done already: ${text}` };
  const kind = kindOf(entry);
  return kind || part === 'owner' || !heading ? { kind, text } : { text: `${heading}: ${text}` };
}

/** Whether it looks like a line that some version of the page made from the plan or the slices. */
export function isDerived({ part, text }: Entry, { contract, features }: Plan): boolean {
  const begins = (id: string): boolean => text.startsWith(`${id}:`);
  if (part === 'criteria') return contract.assertions.some(({ id }) => begins(id));
  if (part === 'todo') return features.some(({ id }) => begins(id));
  if (part === 'scope') return /^(Allowed|Forbidden|Exceptions): /.test(text);
  return part === 'slices' && /^(Earlier: )?S\d+ /.test(text);
}
