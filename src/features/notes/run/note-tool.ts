import * as z from 'zod';
import { unlessOffline } from '../../../addons/remote/schema/machine';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { toolFor } from '../../../engine/agent/tool';
import type { ToolContext } from '../../../engine/tools/tool-context';
import { oneLine, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { findNote, repeats } from '../model/sameness';
import { NoteKind } from '../schema/events';
import { type Note, NOTE_NAMES, notesOf } from '../schema/state';
import { RETRACTED, standingFacts } from './facts';

export const note = toolFor<ToolContext>()({
  name: 'note',
  description:
    'Keep something for later conversations and for the owner: a confirmed fact, a decision with its reason, ' +
    'a path that failed, a pitfall with its cure, or a to-do. One or two sentences.',
  input: z.object({
    kind: NoteKind,
    text: z.string().trim().min(1).max(4000),
    done: z.boolean().optional().describe('Ticks off the to-do with this text.'),
    replaces: z.string().trim().optional().describe('Words of the earlier note that this corrects.'),
    drop: z.boolean().optional().describe('Removes the note with this text, which is wrong.'),
  }),
  subject: ({ kind }) => kind,
  async run({ kind, text, done, replaces, drop }, context) {
    const { mission, role } = context;
    const known = notesOf(mission, kind);
    if (done && kind === 'todo') {
      context.record({ type: 'note_ticked', role, text: (findNote(known, text) ?? refuseUnknown(kind, known)).text });
      return 'Ticked off.';
    }
    const words = replaces || (drop && text);
    const wrong = words ? findNote(known, words) : undefined;
    if (wrong?.relay) throw new UserError('The owner wrote that note, so it stays. Note what you found beside it.');
    const outdated = words && !wrong && kind === 'fact' ? await earlierFact(context, words) : undefined;
    if (outdated) {
      context.record({ type: 'note_recorded', role, kind, text: `${RETRACTED}${outdated}` });
      if (!drop) context.record({ type: 'note_recorded', role, kind, text });
      return `${drop ? 'Dropped' : 'Noted, in place of'}: ${oneLine(outdated, 200)}`;
    }
    if (drop) {
      const dropped = (wrong ?? refuseUnknown(kind, known)).text;
      context.record({ type: 'note_dropped', role, kind, text: dropped });
      return `Dropped: ${oneLine(dropped, 200)}`;
    }
    // A repeated pitfall is recorded again, because its occurrences are counted.
    if (!wrong && kind !== 'pitfall') {
      if (known.some((each) => repeats(each.text, text))) return 'Already noted.';
      if (mission.notes.deleted.some((each) => repeats(each, text)))
        return 'Not noted: the owner has deleted just that.';
    }
    const replaced = wrong ?? known.find((each) => !each.relay && repeats(text, each.text));
    context.record({ type: 'note_recorded', role, kind, text, replaces: replaced?.text });
    if (replaced) return `Noted, in place of: ${oneLine(replaced.text, 200)}`;
    return replaces ? 'Noted. No single earlier note of this kind has those words, so none is replaced.' : 'Noted.';
  },
});

/** Finds the fact from an earlier mission that these words refer to. */
async function earlierFact({ workspace }: ToolContext, words: string): Promise<string | undefined> {
  const file = await workspace.read(AGENT_FOLDER.facts, { offset: 1, limit: 10_000 }).catch(unlessOffline(undefined));
  const facts = standingFacts(file?.lines.join('\n') ?? '').map((text) => ({ text }));
  return findNote(facts, words)?.text;
}

function refuseUnknown(kind: NoteKind, open: Note[]): never {
  const texts = open.map(({ text }) => oneLine(text, 120));
  throw new UserError(
    `No single ${NOTE_NAMES[kind]} has these words. The present ones: ${someOf(texts, 10, ' | ') || 'none'}.`,
  );
}
