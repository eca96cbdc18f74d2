import { activeSlices, featureById, type FinishedSlice, type Mission } from '../../../core/mission';

/**
 * Returns the slices of a milestone that have had a review of their own, up to the first change that no reviewer has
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
