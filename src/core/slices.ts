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

/** The change of these paths from one tree to another. A folder stands for its files, and '' for all. */
export interface Move {
  from: Snapshot;
  to: Snapshot;
  paths: string[];
}

export function moveOf({ before, handoff }: FinishedSlice): Move {
  return { from: before, to: handoff.after, paths: handoff.changes.map(({ path }) => path) };
}

/** The slice with this id, or the feature's latest. With no name, the latest that changed something. */
export function findSlice(mission: Mission, name: string | undefined): FinishedSlice {
  const standing = activeSlices(mission);
  const isNamed = ({ id, feature }: Slice): boolean => id === name?.toUpperCase() || feature === name;
  const found = standing.findLast((slice) =>
    name === undefined ? slice.handoff.changes.length + slice.handoff.ignoredEdits.length > 0 : isNamed(slice),
  );
  if (found) return found;
  if (name === undefined) throw new UserError(`Mission ${mission.id} has no finished slice with changes.`);
  const other = mission.slices.findLast(isNamed);
  if (other) throw new UserError(`${other.id} ${other.undone ? 'is undone' : 'is still under way'}.`);
  const names = standing.flatMap(({ id, feature }) => [id, feature]);
  throw new UserError(`There is no slice "${name}".${didYouMean(name, names)} "longhaul status" lists them.`);
}

/** The slice under way, if that is the one that this name means. With no name it is, once it has changed something. */
export function meansOpenSlice(mission: Mission, name: string | undefined): Slice | undefined {
  const open = openSlice(mission);
  const isMeant =
    name === undefined ? (open?.touched.size ?? 0) > 0 : open?.id === name.toUpperCase() || open?.feature === name;
  return isMeant ? open : undefined;
}

/** With no name, the slice that waits for its review comes first. */
export function sliceForReview(mission: Mission, name: string | undefined): FinishedSlice {
  const waiting = openReview(mission);
  return findSlice(mission, name ?? (waiting?.kind === 'review' ? waiting.slice : undefined));
}

/** Where a rejection rewinds to. A revision of the first slice stands or falls with it. */
export function firstRejected({ review: { calibration } }: Mission, slice: string): string {
  const isUnderReview = calibration?.state !== 'approved' && calibration?.slices.includes(slice);
  return (isUnderReview && calibration?.slices[0]) || slice;
}

/** For a revision of the first slice: all that they changed together, where `moveOf` is what is new. */
export function wholeMoveOf(mission: Mission, slice: FinishedSlice): Move {
  const ids = mission.review.calibration?.slices ?? [];
  const together = ids.slice(0, ids.indexOf(slice.id) + 1);
  const moves = activeSlices(mission)
    .filter(({ id }) => id === slice.id || together.includes(id))
    .map(moveOf);
  const paths = [...new Set(moves.flatMap((move) => move.paths))].sort();
  return { from: moves[0]?.from ?? slice.before, to: slice.handoff.after, paths };
}

/** Of a patch that the owner is shown. */
export const MAX_PATCH_BYTES = 20 << 20;

export function refuseLostSlices(slices: (Slice | undefined)[]): void {
  const lost = slices.find((slice) => slice?.isLost);
  if (lost)
    throw new UserError(
      `A snapshot of ${lost.id} was lost, so its changes can no longer be shown or undone on their own.`,
    );
}
