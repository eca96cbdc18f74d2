import type { FinishedSlice, Mission } from '../../../core/mission';
import { type Move, moveOf } from '../../../core/slices';

/** A slice's change to some of its files. */
export interface Part extends Move {
  slice: FinishedSlice;
}

/** Returns whether both orders of changes lead to the same versions of `paths`, with no conflict in them. */
export type Commutes = (original: Move[], reordered: Move[], paths: string[]) => Promise<boolean>;

/**
 * Groups slices into commits: one for each feature, with its further attempts, revisions and fixes. A slice that builds
 * on the lines of a later commit cannot move before it. All of it then gets a commit of its own, so that a change and
 * its tests stay together.
 */
export async function squash(mission: Mission, slices: FinishedSlice[], commutes: Commutes): Promise<Part[][]> {
  const commits: Part[][] = [];
  for (const slice of slices.filter(({ handoff }) => handoff.changes.length > 0)) {
    const move = { ...moveOf(slice), slice };
    const targets = move.paths.map(targetsFor(mission, slice, commits));
    const joins: [Part[], Part][] = [];
    for (const target of new Set(targets)) {
      const part = { ...move, paths: move.paths.filter((_, index) => targets[index] === target) };
      if (target && (await canJoin(commits, target, part, commutes))) joins.push([target, part]);
    }
    if (joins.length < new Set(targets).size) commits.push([move]);
    else for (const [target, part] of joins) target.push(part);
  }
  return commits;
}

/** Returns a function that gives the commit to which the slice's change of a file belongs, if there is one. */
function targetsFor(mission: Mission, slice: FinishedSlice, commits: Part[][]): (path: string) => Part[] | undefined {
  const revised = mission.review.revisions.get(slice.feature)?.slice;
  const failures = mission.fixes.get(slice.feature);
  if (!failures) {
    const isSameWork = (part: Part): boolean => part.slice.feature === slice.feature || part.slice.id === revised;
    const target = commits.findLast((parts) => parts.some(isSameWork));
    return () => target;
  }
  const subjects = slicesAddressedBy(mission, slice.feature);
  if (subjects) {
    // Its tests may use anything that was there when they were written, so it never moves before another commit.
    const last = commits.at(-1);
    const isOwn = subjects.every((id) => last?.some((part) => part.slice.id === id));
    return () => (isOwn ? last : undefined);
  }
  // A fix belongs to the features whose assertions failed or, if none did, to those that last changed its files.
  const failed = new Set(failures.map(({ subject }) => subject));
  const behind = mission.features.filter(({ fulfills }) => fulfills.some((id) => failed.has(id))).map(({ id }) => id);
  const blamed = commits.filter((parts) => parts.some((part) => behind.includes(part.slice.feature)));
  const candidates = (blamed.length > 0 ? blamed : commits).map((parts) => ({ parts, paths: pathsOf(parts) }));
  const lastToChange = (files: string[]): Part[] | undefined =>
    candidates.findLast(({ paths }) => files.some((file) => paths.has(file)))?.parts;
  const fallback = lastToChange(moveOf(slice).paths) ?? blamed.at(-1);
  return (path) => lastToChange([path]) ?? fallback;
}

/** Returns the ids of the slices that a fixup corrects, or that an assignment of tests is for. */
function slicesAddressedBy({ review, validation: { hunks } }: Mission, feature: string): string[] | undefined {
  if (feature !== hunks.feature) return review.fixups.get(feature)?.map(({ source }) => source);
  return [...hunks.tried.values()].flatMap(({ id, isSent }) => (isSent ? id.split(':', 1) : []));
}

async function canJoin(commits: Part[][], target: Part[], part: Part, commutes: Commutes): Promise<boolean> {
  const next = commits.indexOf(target) + 1;
  const [earlier, later] = [commits.slice(0, next).flat(), commits.slice(next).flat()];
  const changedLater = pathsOf(later);
  const shared = part.paths.filter((path) => changedLater.has(path));
  return shared.length === 0 || commutes([...earlier, ...later, part], [...earlier, part, ...later], shared);
}

function pathsOf(parts: Part[]): Set<string> {
  return new Set(parts.flatMap(({ paths }) => paths));
}
