import { missionFile } from '../../../core/agent-folder';
import { describeEnding } from '../../../core/evidence';
import { describeFinding, openDoubts } from '../../../core/findings';
import { activeSlices, type Mission, openSlice, type Slice } from '../../../core/mission';
import { isWaiting } from '../../../core/queue';
import { SLICE_OUTCOMES } from '../../../core/slices';
import type { PendingMessage } from '../../../engine/agent/agent';
import { bullets, section, sections, share } from '../../../engine/prompt-text';
import { showEvidence } from '../../../engine/tools/show-evidence';
import { excerpt, oneLine, someOf } from '../../../lib/text';
import { fittingNotes } from '../../notes/model/fitting';
import type { NoteKind } from '../../notes/schema/events';
import { notesOf } from '../../notes/schema/state';
import { upcomingFeature } from '../model/answer-key';
import { unsolvedError } from '../model/unsolved';

export type OutputOf = (evidence: string) => string;

const LABELS: Record<NoteKind, string> = {
  fact: 'Fact',
  decision: 'Decision',
  failed_path: 'Failed path',
  pitfall: 'Pitfall',
  todo: 'To do',
};

/**
 * Builds the messages that tell a new Development conversation where the mission stands. They come from the mission's
 * state, except for the model's own last summary, which is labelled as unchecked.
 */
export function recap(mission: Mission, outputOf: OutputOf): PendingMessage[] {
  const history = (): string => {
    const summary = excerpt(mission.context.summary ?? '', Math.min(share(mission, 0.03), 3000), () => '[Cut here.]');
    const unanswered = openDoubts(mission).filter(({ state, answer }) => state === 'sent' && answer === undefined);
    return sections(
      earlierWork(mission),
      section('Review findings that you have yet to fix or answer', bullets(unanswered.slice(-5).map(describeFinding))),
      section('What you said last, before this conversation. It is not checked', summary),
    );
  };
  const present = (open: Slice | undefined): string =>
    open
      ? section(`Already done on ${open.feature}, from the runner's records`, workSoFar(mission, open, outputOf))
      : '';
  return [
    { key: 'notes', text: () => missionNotes(mission), isWhole: true },
    { key: 'earlier', text: history },
    { key: 'so far', text: () => present(openSlice(mission)) },
  ];
}

export function missionNotes(mission: Mission): string {
  const { shown, left } = fittingNotes(mission);
  const more =
    left > 0 &&
    `${left} older notes are in ${missionFile(mission.id, 'NOTES.md')}. Read it before you research anything.`;
  return section(
    'Notes from this mission so far',
    sections(bullets(shown.map(({ kind, text }) => `${LABELS[kind]}: ${text}`)), more),
  );
}

/** Lists the remaining features, the current one first, and then the latest to-dos from the notes. */
export function todoList(mission: Mission): string {
  const first = upcomingFeature(mission);
  const later = mission.features.filter((each) => each !== first && isWaiting(mission, each)).map(({ id }) => id);
  const noted = notesOf(mission, 'todo').slice(-5);
  return bullets([
    first ? `${openSlice(mission) ? 'Under way' : 'Next'}: ${first.id}` : 'No feature is left.',
    ...(later.length > 0 ? [`Later, and not part of it: ${someOf(later, 10)}`] : []),
    ...noted.map(({ text }) => oneLine(text, 160)),
  ]);
}

export function workSoFar(mission: Mission, slice: Slice, outputOf: OutputOf): string {
  const { touched, commands, refusals } = slice;
  const error = unsolvedError(slice);
  const refused = refusals
    .at(-1)
    ?.failures.map(({ subject, text, evidence }) => `${subject}: ${text} ${evidence.join(' ')}`.trim());
  const shown = error ?? mission.evidence.get(refusals.at(-1)?.failures.flatMap(({ evidence }) => evidence)[0] ?? '');
  return sections(
    touched.size > 0 && `Files changed: ${someOf([...touched], 40)}`,
    bullets(commands.slice(-5).map((each) => `${each.id}: ${oneLine(each.command, 120)} ${describeEnding(each)}`)),
    refused && `The last handoff was refused.\n${someOf(refused, 5, '\n')}`,
    shown &&
      `Still unsolved:\n$ ${oneLine(shown.command, 300)}\n${showEvidence(shown, outputOf(shown.id), Math.min(share(mission, 0.06), 6000))}`,
  );
}

/** Describes the finished slices, and the commands that already failed before the mission began. */
function earlierWork(mission: Mission): string {
  const lines = activeSlices(mission).flatMap(({ id, feature, handoff }) => {
    const outcome = SLICE_OUTCOMES[handoff.outcome];
    const changed =
      someOf(
        handoff.changes.map(({ path }) => path),
        6,
      ) || 'nothing';
    return [`${id} ${feature}, ${outcome}. Changed: ${changed}. Said: ${oneLine(handoff.summary, 200)}`];
  });
  const failing = [...(mission.validation.baseline?.failing ?? [])].map(([name, { id }]) => `${name} (${id})`);
  const room = Math.min(Math.max(3, Math.floor(share(mission, 0.04) / 300)), 20);
  return sections(
    section('Earlier slices', bullets([...(mission.notes.rebuilt?.slices ?? []), ...lines].slice(-room))),
    failing.length > 0 && `These commands failed already before the mission began: ${failing.join(', ')}.`,
  );
}
