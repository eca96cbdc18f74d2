import { firstTree } from '../../../addons/threads/schema/state';
import type { Event } from '../../../core/events';
import { activeSlices, type Mission, openSlice, openValidation, type Slice } from '../../../core/mission';
import type { Snapshot } from '../../../core/snapshot';
import { someOf } from '../../../lib/text';

/** Returns the snapshots that the mission may still need to show a diff, to undo or redo, or to resume. */
export function snapshotsInUse(mission: Mission): Snapshot[] {
  const all = [
    ...plainSnapshots(mission),
    mission.jobs.window?.snapshot,
    ...[
      ...mission.fence.reverted.values(),
      ...mission.delivery.undos,
      ...(mission.delivery.rewriting ? [mission.delivery.rewriting] : []),
    ].flatMap(({ before, after }) => [before, after]),
    ...mission.fence.outOfScope.values(),
    ...mission.pitfalls.lessons.flatMap(({ isDue, trees }) => (isDue && trees ? [trees.mistake, trees.fix] : [])),
  ];
  return [...new Set(all.filter((snapshot) => snapshot !== undefined))];
}

/** Returns the mission's plain snapshots, which hold only the files that git does not ignore. */
export function plainSnapshots(mission: Mission): Snapshot[] {
  return [
    mission.validation.baseline?.snapshot,
    firstTree(mission),
    mission.delivery.applied,
    ...mission.slices.flatMap(({ before, handoff }) => [before, handoff?.after]),
    ...mission.validation.history.map(({ snapshot }) => snapshot),
  ].filter((snapshot) => snapshot !== undefined);
}

/** Returns the latest snapshot from a slice's start or end that is not lost. */
export function lastWholeTree(mission: Mission, lost: Snapshot[]): Snapshot | undefined {
  const ends = activeSlices(mission).flatMap(({ isLost, handoff }) => (isLost ? [] : handoff.after));
  return [mission.validation.baseline?.snapshot, ...ends, openSlice(mission)?.before].findLast(
    (tree) => tree && !lost.includes(tree),
  );
}

/** Returns sentences that say what the owner can no longer do without these snapshots. */
export function describeLosses(mission: Mission, lost: Snapshot[]): string[] {
  const slices = mission.slices.filter((slice) => hasLostTree(slice, lost)).map(({ id }) => id);
  const undone = mission.delivery.undos.filter((undo) => isLostRewrite(undo, lost)).flatMap((undo) => undo.slices);
  const patches = [...mission.fence.reverted].flatMap(([id, change]) => (isLostRewrite(change, lost) ? id : []));
  const outOfScope = [...mission.fence.outOfScope].flatMap(([path, tree]) => (lost.includes(tree) ? path : []));
  return [
    slices.length > 0 && `The changes of ${someOf(slices, 10)} can no longer be shown or undone on their own.`,
    undone.length > 0 && `The undo of ${someOf(undone, 10)} can no longer be redone.`,
    patches.length > 0 && `What the fence reverted in ${someOf(patches, 10)} is left only as a patch.`,
    outOfScope.length > 0 && `The changes to ${someOf(outOfScope, 10)} can be kept, but no longer reverted.`,
    isLostRewrite(mission.delivery.rewriting, lost) &&
      'Your last undo, redo or apply was cut short and cannot be finished, so look at its files.',
    lost.includes(mission.proof?.snapshot ?? '') && 'The proven tree is lost: "longhaul gate" proves the present one.',
  ].filter((sentence) => sentence !== false);
}

/** Removes lost snapshots from the work that is still to come. A verdict is never moved to another tree. */
export function applyRepair(mission: Mission, event: Event): void {
  if (event.type !== 'snapshots_repaired') return;
  const { lost, present, lostBackups = [] } = event;
  for (const id of lostBackups) mission.edits.backups.delete(id);
  const earlier = lastWholeTree(mission, lost) ?? present;
  for (const tree of lost) mission.lostSnapshots.add(tree);
  for (const slice of mission.slices.filter((each) => hasLostTree(each, lost))) {
    // The slice's own review can be skipped, since the milestone's review sees its changes anyway.
    Object.assign(slice, { isLost: true, awaitsInspection: false, before: slice.handoff ? present : earlier });
    if (slice.handoff) slice.handoff.after = present;
  }
  const open = openValidation(mission);
  if (open && lost.includes(open.snapshot)) open.isOutdated = true;
  const isCutShort = isLostRewrite(mission.delivery.rewriting, lost);
  // The next apply must not assume that the owner's folder has the result.
  if (lost.includes(mission.delivery.applied ?? '') || (isCutShort && mission.delivery.rewriting?.home))
    mission.delivery.applied = undefined;
  if (isCutShort) mission.delivery.rewriting = undefined;
}

function hasLostTree({ before, handoff }: Slice, lost: Snapshot[]): boolean {
  return lost.includes(before) || lost.includes(handoff?.after ?? '');
}

function isLostRewrite(rewrite: { before: Snapshot; after: Snapshot } | undefined, lost: Snapshot[]): boolean {
  return rewrite !== undefined && (lost.includes(rewrite.before) || lost.includes(rewrite.after));
}
