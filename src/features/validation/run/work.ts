import { openFindings } from '../../../core/findings';
import { isToolOutput } from '../../../core/generated-paths';
import { assertDefined, changedPathsOf, type FinishedSlice, type Mission, openValidation } from '../../../core/mission';
import { secretsOf } from '../../../core/scope';
import { type Move, moveOf } from '../../../core/slices';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import { cutTo, perTextLimit } from '../../../engine/agent/window';
import { share } from '../../../engine/prompt-text';
import type { Session } from '../../../engine/session';
import { isTestPath } from '../../proof/model/split/test-paths';
import { othersLines } from '../../scope/run/edits/line-authors';
import { inspectedSlices } from '../model/inspected';
import type { Work } from './review-brief';

const MAX_PATCH = 4 << 20;
/** The characters for the part of a milestone's diff that an earlier review has read. */
const MAX_REVIEWED_BEFORE = 12_000;
/** No file's diff is shortened below this. If there are too many for that, the last are left out. */
const MIN_FILE_TOKENS = 200;
const CHARACTERS_PER_TOKEN = 3.5;
const FILE_CUT = '[Cut here. Read the file for the rest.]';
const FILES_LEFT_OUT = '[The other files are left out. Read them.]';

type Diffs = Pick<Work, 'diff' | 'sinceReview' | 'inspected'>;

/** Returns Development's changes between two snapshots. `from` is the baseline by default. */
export async function missionChanges(
  { mission, workspace }: Session,
  to: Snapshot,
  from?: Snapshot,
): Promise<FileChange[]> {
  const changes = await workspace.changes(from ?? assertDefined(mission.validation.baseline, 'baseline').snapshot, to);
  return changes.filter(({ path }) => mission.development.touched.has(path));
}

/** Returns the work of a slice and of the slices just before it, as one diff. */
export async function workOfSlices(session: Session, earlier: FinishedSlice[], last: FinishedSlice): Promise<Work> {
  const room = share(session.mission, 0.25);
  const [first] = earlier;
  if (!first) return { changes: last.handoff.changes, diff: await diffForReview(session, moveOf(last), room) };
  const paths = changedPathsOf([...earlier, last]);
  const move = { from: first.before, to: last.handoff.after, paths };
  return {
    changes: (await session.workspace.changes(move.from, move.to)).filter(({ path }) => paths.includes(path)),
    diff: await diffForReview(session, move, room),
    ownersLines: await ownersLinesIn(session, move),
  };
}

/** Returns the mission's changes between two snapshots, as the open validation's reviewer may see them. */
export async function workOf(session: Session, from: Snapshot, to: Snapshot): Promise<Work> {
  const changes = await missionChanges(session, to, from);
  const move = { from, to, paths: pathsOf(changes) };
  const reviewed = lastReviewed(session.mission);
  const diffs = !reviewed || reviewed === from ? firstDiffs(session, move) : laterDiffs(session, move, reviewed);
  return { changes, ...(await diffs), ownersLines: await ownersLinesIn(session, move) };
}

/**
 * A milestone's first review gets all of the source, and the tests and docs that no slice review has read. If that is
 * too much, what nobody has read gets the room first.
 */
async function firstDiffs(session: Session, move: Move): Promise<Diffs> {
  const { mission } = session;
  const room = share(mission, 0.25);
  const milestone = openValidation(mission)?.milestone;
  const slices = milestone ? inspectedSlices(mission, milestone) : [];
  const read = slices.at(-1)?.handoff.after;
  if (!read) return { diff: await diffForReview(session, move, room) };
  const unread = { from: read, to: move.to, paths: pathsOf(await missionChanges(session, move.to, read)) };
  const source = await diffForReview(session, narrowed(move, isSource), room);
  const rest = narrowed(unread, (path) => !isSource(path));
  const diff = source + (await diffForReview(session, rest, room - source.length));
  if (![FILE_CUT, FILES_LEFT_OUT].some((note) => diff.includes(note)))
    return { diff, inspected: changedPathsOf(slices).every(isSource) ? [] : slices.map(({ id }) => id) };
  const sinceReview = await diffForReview(session, unread, room);
  return { sinceReview, diff: await diffForReview(session, narrowed(move, isSource), room - sinceReview.length) };
}

/** A later review gets what has changed since the last, and the earlier work on the source that is in question. */
async function laterDiffs(session: Session, move: Move, reviewed: Snapshot): Promise<Diffs> {
  const { mission } = session;
  const since = { from: reviewed, to: move.to, paths: pathsOf(await missionChanges(session, move.to, reviewed)) };
  const inQuestion = new Set([...since.paths, ...openFindings(mission).map(({ path }) => path)]);
  const earlier = narrowed(move, (path) => isSource(path) && inQuestion.has(path));
  return {
    sinceReview: await diffForReview(session, since, share(mission, 0.18)),
    diff: await diffForReview(session, earlier, Math.min(share(mission, 0.07), MAX_REVIEWED_BEFORE)),
  };
}

function ownersLinesIn(session: Session, move: Move): Promise<string[]> {
  const isSecret = secretsOf(session.mission.options.secrets);
  return othersLines(
    session,
    narrowed(move, (path) => !isSecret(path)),
  );
}

function narrowed(move: Move, keeps: (path: string) => boolean): Move {
  return { ...move, paths: move.paths.filter(keeps) };
}

function pathsOf(changes: FileChange[]): string[] {
  return changes.map(({ path }) => path);
}

/** Returns the tree on which the open validation's milestone last got a reviewer's verdict. */
function lastReviewed(mission: Mission): Snapshot | undefined {
  const open = openValidation(mission);
  const last = mission.validation.history.findLast(
    (each) => each !== open && each.milestone === open?.milestone && each.verdicts.scrutiny,
  );
  return last && !mission.lostSnapshots.has(last.snapshot) ? last.snapshot : undefined;
}

/**
 * Returns a diff of about `room` characters at most: source first, then tests, then docs. It leaves out secret and
 * generated files, and shortens the longest files first.
 */
export async function diffForReview({ mission, workspace }: Session, move: Move, room: number): Promise<string> {
  const isSecret = secretsOf(mission.options.secrets);
  const shown = move.paths.filter((path) => !isSecret(path) && !isToolOutput(path));
  let diff = '';
  for (const rank of [0, 1, 2]) {
    const paths = shown.filter((path) => rankOf(path) === rank);
    if (paths.length === 0) continue;
    const patch = await workspace.diff(move.from, move.to, { paths, maxBytes: MAX_PATCH });
    const files = patch.split(/(?<=\n)(?=diff --git )/);
    const tokens = Math.max(perTextLimit(files, (room - diff.length) / CHARACTERS_PER_TOKEN), MIN_FILE_TOKENS);
    for (const file of files) {
      if (diff.length >= room) return `${diff}${FILES_LEFT_OUT}\n`;
      diff += cutTo(file, tokens, FILE_CUT);
    }
  }
  return diff;
}

function isSource(path: string): boolean {
  return rankOf(path) === 0;
}

function rankOf(path: string): number {
  if (isTestPath(path)) return 1;
  return /\.(mdx?|markdown|rst|adoc|txt|svg|csv)$/i.test(path) ? 2 : 0;
}
