import { sliceToCalibrate } from '../../../core/calibration';
import { activeSlices, featureById, type FinishedSlice, type Mission, type Slice } from '../../../core/mission';
import { isWaiting } from '../../../core/queue';
import { REVIEW_BYTES } from '../../../core/slices';

/** The slice that sets a mission's pattern, and the first that follows it. */
const EARLY_SLICES = 2;

/**
 * Decides when Acceptance reads a slice that has just been handed off with changes. The milestone's review reads every
 * slice, so an earlier review is made only where it can keep a mistake from spreading, or where the owner waits for it.
 */
export function scheduleInspection(mission: Mission, slice: Slice, bytes = REVIEW_BYTES): void {
  const { milestone } = featureById(mission, slice.feature);
  const toCome = mission.features.filter((each) => isWaiting(mission, each));
  const isForOwner = !mission.options.yes && sliceToCalibrate(mission) === slice;
  const left = toCome.filter((each) => each.milestone === milestone).length;
  if (!isForOwner && left === 0) return;
  const earlier = activeSlices(mission).filter((each) => each !== slice && each.handoff.changes.length > 0);
  const isPutOff = (each: Slice): boolean =>
    each.putOffBytes !== undefined && featureById(mission, each.feature).milestone === milestone;
  const putOff = earlier.slice(earlier.findLastIndex((each) => !isPutOff(each)) + 1);
  const done = earlier.filter(({ handoff }) => handoff.outcome === 'done').length;
  const isEarly = done < Math.min(EARLY_SLICES, toCome.length);
  // What was put off can wait for the milestone's review, once that is only a feature away.
  const waiting = left > 1 ? putOff.reduce((sum, { putOffBytes = 0 }) => sum + putOffBytes, 0) : 0;
  const isLarge = bytes + waiting >= REVIEW_BYTES;
  // Work that failed its checks at first is the likeliest to have been bent to pass them.
  const isWorthReading = isForOwner || isEarly || isLarge || slice.refusals.length > 0;
  // A fixup is read only with later work, so that one cannot lead straight to another.
  slice.awaitsInspection = isWorthReading && !mission.review.fixups.has(slice.feature);
  if (slice.awaitsInspection) slice.inspectedWith = putOff.map(({ id }) => id);
  else slice.putOffBytes = bytes;
}

/**
 * Returns the slices of a milestone that a slice review has read, up to the first change that no reviewer has
 * read. The last one's tree therefore holds only work that was read.
 */
export function inspectedSlices(mission: Mission, milestone: string): FinishedSlice[] {
  const inspected: FinishedSlice[] = [];
  for (const slice of activeSlices(mission)) {
    const own = featureById(mission, slice.feature).milestone;
    if (slice.handoff.changes.length === 0 || mission.validation.sealed.has(own)) continue;
    if (!slice.isInspected || slice.isLost || own !== milestone) break;
    inspected.push(slice);
  }
  return inspected;
}
