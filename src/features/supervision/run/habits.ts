import { unlessOffline } from '../../../addons/remote/schema/machine';
import type { Finding } from '../../../core/evidence';
import { activeSlices, featureById, type FinishedSlice } from '../../../core/mission';
import { filesOf } from '../../../core/plan';
import { isAdded } from '../../../core/queue';
import { secretsOf } from '../../../core/scope';
import { moveOf } from '../../../core/slices';
import { textOf } from '../../../engine/project-files';
import type { Session } from '../../../engine/session';
import {
  allLines,
  type Correction,
  habitualLines,
  isNeedless,
  type LineChanges,
  lineChangesIn,
  relapseIn,
  habitFinding,
} from '../model/patrol/habits';

/** How many slices in a row must have added a line before the next one counts as adding it out of habit. */
const HABIT_SLICES = 2;
const MAX_CORRECTIONS = 10;
const MAX_DIFF_BYTES = 200_000;

const linesByHandoff = new WeakMap<FinishedSlice['handoff'], Promise<LineChanges>>();

/**
 * Compares a planned slice's lines with those of earlier slices. Records a finding if a line that was corrected has
 * come back, or if a line seems to have been added only out of habit.
 */
export async function noticeHabits(session: Session, slice: FinishedSlice): Promise<void> {
  const { mission } = session;
  const earlier = activeSlices(mission).filter(({ id }) => id !== slice.id);
  if (earlier.length === 0 || slice.handoff.changes.length === 0 || isAdded(mission, slice.feature)) return;
  const corrections = await correctionsIn(session, earlier);
  if (corrections.length === 0 && earlier.length < HABIT_SLICES) return;
  const changes = await linesOf(session, slice);
  const relapse = relapseIn(changes, corrections);
  const habits =
    earlier.length < HABIT_SLICES ? [] : await needlessHabitsIn(session, slice, changes, earlier.slice(-HABIT_SLICES));
  const findings = [...(relapse ? [relapse.finding] : []), ...habits];
  if (relapse && !mission.notes.entries.some(({ text }) => text === relapse.fact))
    session.record({ type: 'note_recorded', role: 'master', kind: 'fact', text: relapse.fact });
  if (findings.length > 0)
    session.record({ type: 'habits_noticed', slice: slice.id, findings, relapse: relapse?.fact });
}

/** Returns the lines that the owner's edits, revisions and fixes removed from earlier slices. */
async function correctionsIn(session: Session, slices: FinishedSlice[]): Promise<Correction[]> {
  const { mission } = session;
  const corrective = slices.filter(({ feature }) => isAdded(mission, feature)).slice(-MAX_CORRECTIONS);
  const corrections = mission.review.history.flatMap(({ slice, edits }) =>
    edits ? [{ by: `the owner's edits to ${slice}`, lines: takenOut(lineChangesIn(edits)) }] : [],
  );
  for (const fix of corrective) {
    const changes = await linesOf(session, fix);
    const author = slices
      .slice(0, slices.indexOf(fix))
      .findLast(({ handoff }) => handoff.changes.some(({ path }) => changes.removed.has(path)));
    const written = author ? allLines((await linesOf(session, author)).added) : new Set();
    const lines = new Set([...takenOut(changes)].filter((line) => written.has(line)));
    corrections.push({ by: `${fix.id} (${fix.feature})`, lines });
  }
  return corrections.filter(({ lines }) => lines.size > 0);
}

function takenOut({ added, removed }: LineChanges): Set<string> {
  const moved = allLines(added);
  return new Set([...allLines(removed)].filter((line) => !moved.has(line)));
}

async function needlessHabitsIn(
  session: Session,
  slice: FinishedSlice,
  changes: LineChanges,
  before: FinishedSlice[],
): Promise<Finding[]> {
  const habitual = habitualLines(changes, await Promise.all(before.map((each) => linesOf(session, each))));
  const named = filesOf(featureById(session.mission, slice.feature));
  const findings = new Map<string, Finding>();
  for (const { path, line } of habitual.slice(0, 20)) {
    const isHabitsAlone = habitual.filter((each) => each.path === path).length === changes.added.get(path)?.size;
    const isNew = slice.handoff.changes.some((each) => each.path === path && each.kind === 'added');
    const file = {
      text: await textOf(session.workspace, path).catch(unlessOffline('')),
      isNamed: named.length === 0 || named.some((name) => path.includes(name)),
      hasOtherChanges: isNew || !isHabitsAlone || changes.removed.get(path)?.size !== 0,
    };
    if (file.text && isNeedless(line, file)) findings.set(path, habitFinding(path, line));
  }
  return [...findings.values()].slice(0, 3);
}

function linesOf({ mission, workspace }: Session, slice: FinishedSlice): Promise<LineChanges> {
  const { from, to, paths: all } = moveOf(slice);
  const isSecret = secretsOf(mission.options.secrets);
  const paths = all.filter((path) => !isSecret(path));
  const read = async (): Promise<LineChanges> =>
    // The snapshot quota may have pruned an old slice's trees.
    lineChangesIn(
      paths.length > 0
        ? await workspace.diff(from, to, { paths, maxBytes: MAX_DIFF_BYTES }).catch(unlessOffline(''))
        : '',
    );
  const lines = linesByHandoff.get(slice.handoff) ?? read();
  linesByHandoff.set(slice.handoff, lines);
  return lines;
}
