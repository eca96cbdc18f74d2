import type { SliceOutcome } from '../features/development/schema/events';
import { didYouMean } from '../lib/suggestion';
import { UserError } from '../lib/user-error';
import { openReview } from './calibration';
import { activeSlices, type FinishedSlice, type Mission, openSlice, type Slice } from './mission';
import type { Snapshot } from './snapshot';

export const SLICE_OUTCOMES: Record<SliceOutcome, string> = {
  done: 'handed off',
  failing: 'handed off with failing checks',
  blocked: 'blocked',
  cut: 'cut short',
};

/** The change of `paths` from one tree to another. A folder stands for its files, and '' for all files. */
export interface Move {
  from: Snapshot;
  to: Snapshot;
  paths: string[];
}

export function moveOf({ before, handoff }: FinishedSlice): Move {
  return { from: before, to: handoff.after, paths: handoff.changes.map(({ path }) => path) };
}

/**
 * Returns the finished slice with this id, or the latest of the feature with this name. With no name, returns the
 * latest that changed something. Throws a `UserError` if there is none.
 */
export function findSlice(mission: Mission, name: string | undefined): FinishedSlice {
  const active = activeSlices(mission);
  const isNamed = ({ id, feature }: Slice): boolean => id === name?.toUpperCase() || feature === name;
  const found = active.findLast((slice) =>
    name === undefined ? slice.handoff.changes.length + slice.handoff.ignoredEdits.length > 0 : isNamed(slice),
  );
  if (found) return found;
  if (name === undefined) throw new UserError(`Mission ${mission.id} has no finished slice with changes.`);
  const other = mission.slices.findLast(isNamed);
  if (other) throw new UserError(`${other.id} ${other.undone ? 'is undone' : 'is still under way'}.`);
  const names = active.flatMap(({ id, feature }) => [id, feature]);
  throw new UserError(`There is no slice "${name}".${didYouMean(name, names)} "longhaul status" lists them.`);
}

/** Returns the open slice if `name` refers to it. No name refers to it once it has changed a file. */
export function meansOpenSlice(mission: Mission, name: string | undefined): Slice | undefined {
  const open = openSlice(mission);
  const isMeant =
    name === undefined ? (open?.touched.size ?? 0) > 0 : open?.id === name.toUpperCase() || open?.feature === name;
  return isMeant ? open : undefined;
}

/** Like `findSlice`, but with no name it prefers the slice that waits for the owner's review. */
export function sliceForReview(mission: Mission, name: string | undefined): FinishedSlice {
  return findSlice(mission, name ?? openReview(mission)?.slice);
}

/**
 * Returns the slice that a rejection undoes back to. Rejecting a revision of the first slice rejects that slice too.
 */
export function firstRejected({ review: { calibration } }: Mission, slice: string): string {
  const isUnderReview = calibration?.state !== 'approved' && calibration?.slices.includes(slice);
  return (isUnderReview && calibration?.slices[0]) || slice;
}

/** Like `moveOf`, but for a revision of the first slice it covers that slice and all its revisions so far. */
export function wholeMoveOf(mission: Mission, slice: FinishedSlice): Move {
  const ids = mission.review.calibration?.slices ?? [];
  const together = ids.slice(0, ids.indexOf(slice.id) + 1);
  const moves = activeSlices(mission)
    .filter(({ id }) => id === slice.id || together.includes(id))
    .map(moveOf);
  const paths = [...new Set(moves.flatMap((move) => move.paths))].sort();
  return { from: moves[0]?.from ?? slice.before, to: slice.handoff.after, paths };
}

/** The size of a diff that is worth a reviewer's conversation, whose prompt, tools and goal take about 6,000 bytes. */
export const REVIEW_BYTES = 16_000;

/** The size limit of a patch that is shown to the owner. */
export const MAX_PATCH_BYTES = 20 << 20;

export function refuseLostSlices(slices: (Slice | undefined)[]): void {
  const lost = slices.find((slice) => slice?.isLost);
  if (lost)
    throw new UserError(
      `A snapshot of ${lost.id} was lost, so its changes can no longer be shown or undone on their own.`,
    );
}
