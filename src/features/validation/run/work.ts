import { isToolOutput } from '../../../core/generated-paths';
import { assertDefined, type Mission, openValidation } from '../../../core/mission';
import { secretsOf } from '../../../core/scope';
import type { Move } from '../../../core/slices';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import { cutTo, perTextLimit } from '../../../engine/agent/window';
import { share } from '../../../engine/prompt-text';
import type { Session } from '../../../engine/session';
import { isTestPath } from '../../proof/model/split/test-paths';
import { inspectedSlices } from '../model/inspected';
import type { Work } from './review-brief';

const MAX_PATCH = 4 << 20;
/** The characters for the part of a milestone's diff that an earlier review has read. */
const MAX_REVIEWED_BEFORE = 12_000;
/** No file's diff is shortened below this. If there are too many for that, the last are left out. */
const MIN_FILE_TOKENS = 200;
const CHARACTERS_PER_TOKEN = 3.5;

/** Returns Development's changes between two snapshots. `from` is the baseline by default. */
export async function missionChanges(
  { mission, workspace }: Session,
  to: Snapshot,
  from?: Snapshot,
): Promise<FileChange[]> {
  const changes = await workspace.changes(from ?? assertDefined(mission.validation.baseline, 'baseline').snapshot, to);
  return changes.filter(({ path }) => mission.development.touched.has(path));
}

/**
 * Returns the changes as the open validation's reviewer may see them. If the milestone was reviewed before, what has
 * changed since gets most of the room. Its first review gets all of the source, and the tests and docs that no slice's
 * review has read.
 */
export async function workOf(session: Session, from: Snapshot, to: Snapshot, changes: FileChange[]): Promise<Work> {
  const { mission } = session;
  const diffOf = (start: Snapshot, files: FileChange[], room: number): Promise<string> =>
    diffForReview(session, { from: start, to, paths: files.map(({ path }) => path) }, room);
  const reviewed = lastReviewed(mission);
  if (!reviewed || reviewed === from) {
    const room = share(mission, 0.25);
    const milestone = openValidation(mission)?.milestone;
    const inspected = milestone ? inspectedSlices(mission, milestone) : [];
    const read = inspected.at(-1)?.handoff.after;
    const isSource = ({ path }: FileChange): boolean => rankOf(path) === 0;
    if (!read || !inspected.some(({ handoff }) => !handoff.changes.every(isSource)))
      return { changes, diff: await diffOf(from, changes, room) };
    const source = await diffOf(from, changes.filter(isSource), room);
    const unread = (await missionChanges(session, to, read)).filter((change) => !isSource(change));
    const diff = source + (await diffOf(read, unread, room - source.length));
    return { changes, diff, inspected: inspected.map(({ id }) => id) };
  }
  return {
    changes,
    sinceReview: await diffOf(reviewed, await missionChanges(session, to, reviewed), share(mission, 0.18)),
    diff: await diffOf(from, changes, Math.min(share(mission, 0.07), MAX_REVIEWED_BEFORE)),
  };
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
      if (diff.length >= room) return `${diff}[The other files are left out. Read them.]\n`;
      diff += cutTo(file, tokens, '[Cut here. Read the file for the rest.]');
    }
  }
  return diff;
}

function rankOf(path: string): number {
  if (isTestPath(path)) return 1;
  return /\.(mdx?|markdown|rst|adoc|txt|svg|csv)$/i.test(path) ? 2 : 0;
}
