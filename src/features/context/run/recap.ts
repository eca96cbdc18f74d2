import { missionFile } from '../../../core/agent-folder';
import { describeRun } from '../../../core/evidence';
import { describeFinding, openDoubts } from '../../../core/findings';
import { activeSlices, type Mission, openSlice, type Slice } from '../../../core/mission';
import { isWaiting } from '../../../core/queue';
import { SLICE_OUTCOMES } from '../../../core/slices';
import type { PendingMessage } from '../../../engine/agent/agent';
import { bullets, section, sections, share } from '../../../engine/prompt-text';
import { showEvidence } from '../../../engine/tools/show-evidence';
import { oneLine, someOf, wholeSentences } from '../../../lib/text';
import { fittingNotes } from '../../notes/model/fitting';
import type { NoteKind } from '../../notes/schema/events';
import { type Note, notesOf } from '../../notes/schema/state';
import { upcomingFeature } from '../model/answer-key';
import { lastFailure, type LastFailure } from '../model/unsolved';
import { resultsBefore } from '../../validation/model/known-results';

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
    const summary = wholeSentences(mission.context.summary ?? '', Math.min(share(mission, 0.03), 3000));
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
    // The owner's own notes have just been given as their messages.
    { key: 'notes', text: () => missionNotes(mission, ({ relay }) => !relay), isWhole: true },
    { key: 'earlier', text: history },
    { key: 'so far', text: () => present(openSlice(mission)) },
  ];
}

export function missionNotes(mission: Mission, isWanted: (note: Note) => boolean = () => true): string {
  const { shown, left } = fittingNotes(mission);
  const more =
    left > 0 &&
    `${left} older notes are in ${missionFile(mission.id, 'NOTES.md')}. Read it before you research anything.`;
  return section(
    'Notes from this mission so far',
    sections(bullets(shown.filter(isWanted).map(({ kind, text }) => `${LABELS[kind]}: ${text}`)), more),
  );
}

/** Lists the remaining features, the current one first, and with `withNoted` the latest to-dos from the notes. */
export function todoList(mission: Mission, withNoted: boolean): string {
  const first = upcomingFeature(mission);
  const later = mission.features.filter((each) => each !== first && isWaiting(mission, each)).map(({ id }) => id);
  const noted = withNoted ? notesOf(mission, 'todo').slice(-5) : [];
  return bullets([
    first ? `${openSlice(mission) ? 'Under way' : 'Next'}: ${first.id}` : 'No feature is left.',
    ...(later.length > 0 ? [`Later, and not part of it: ${someOf(later, 10)}`] : []),
    ...noted.map(({ text }) => oneLine(text, 160)),
  ]);
}

export function workSoFar(mission: Mission, slice: Slice, outputOf: OutputOf): string {
  const { touched, commands, refusals } = slice;
  const failure = lastFailure(mission, slice);
  const refused = refusals
    .at(-1)
    ?.failures.map(({ subject, text, evidence }) => `${subject}: ${text} ${evidence.join(' ')}`.trim());
  return sections(
    touched.size > 0 && `Files changed: ${someOf([...touched], 40)}`,
    bullets(commands.slice(-5).map((each) => describeRun(each, 120))),
    refused && `The last handoff was refused.\n${someOf(refused, 5, '\n')}`,
    failure && describeLastFailure(mission, failure, outputOf),
  );
}

function describeLastFailure(mission: Mission, { run, isCurrent }: LastFailure, outputOf: OutputOf): string {
  const label = isCurrent ? 'Still unsolved' : 'An earlier failure, which later work may have solved';
  const room = Math.min(share(mission, 0.06), isCurrent ? 6000 : 1500);
  return `${label}:\n$ ${oneLine(run.command, 300)}\n${showEvidence(run, outputOf(run.id), room)}`;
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
    // The summary of a slice that the owner sent back describes the very thing that later slices must not copy.
    const isSentBack = mission.review.history.some(({ slice, ruling }) => slice === id && ruling === 'revise');
    const said = isSentBack ? 'The owner asked for changes.' : `Said: ${oneLine(wholeSentences(handoff.summary, 250))}`;
    return [`${id} ${feature}, ${outcome}. Changed: ${changed}. ${said}`];
  });
  const room = Math.min(Math.max(3, Math.floor(share(mission, 0.04) / 300)), 20);
  return sections(
    section('Earlier slices', bullets([...(mission.notes.rebuilt?.slices ?? []), ...lines].slice(-room))),
    resultsBefore(mission),
  );
}
