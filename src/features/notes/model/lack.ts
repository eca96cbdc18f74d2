import { type Mission, openSlice } from '../../../core/mission';
import { oneLine, plural, someOf } from '../../../lib/text';
import { notesOf } from '../schema/state';

const REASON =
  /\b(because|since|as|so|for|due to|in order to|to (avoid|keep|match|make|save|stay)|reason|why|otherwise|given)\b|[:;：；—(（]| - |因|由于|为了|所以|以便|以免|避免|理由/i;

/** Describes, in short sentences, what a new conversation would need that is missing from the notes. */
export function gapsInNotes(mission: Mission): string[] {
  const { paths, failures } = mission.notes.unnoted;
  const slice = openSlice(mission);
  const refusals = slice?.refusals.length ?? 0;
  const hasWork = slice !== undefined;
  return [
    hasWork && paths.size > 0 && `No note says why these changed: ${someOf([...paths], 5)}.`,
    hasWork && failures > 0 && `${plural(failures, 'command')} failed since the last note.`,
    refusals > 0 &&
      !mission.notes.unnoted.hasFailedPath &&
      `${plural(refusals, 'handoff')} of ${slice?.feature} got refused, and no failed path is noted for it.`,
    notesOf(mission, 'fact').length === 0 && 'No fact is noted yet.',
    ...notesOf(mission, 'decision')
      .filter(({ text }) => !REASON.test(text))
      .slice(-3)
      .map(({ text }) => `This decision gives no reason: ${oneLine(text, 120)}`),
  ].filter((sentence) => sentence !== false);
}
