import { isDeepStrictEqual } from 'node:util';
import type { Failure } from '../../../../core/evidence';
import { isToolOutput } from '../../../../core/generated-paths';
import { openSlice, type Slice, type SliceChange } from '../../../../core/mission';
import { snapshotQuotaOf } from '../../../../core/options';
import { REVIEW_BYTES } from '../../../../core/slices';
import type { Edit, FileVersion, Snapshot } from '../../../../core/snapshot';
import type { Session } from '../../../../engine/session';
import type { SliceOutcome } from '../../../development/schema/events';
import { versionsInUse } from '../../model/edits/backups';
import { snapshotsInUse } from '../../model/snapshots';
import { recordDroppedLines } from '../edits/line-authors';

const MAX_SKIPPED = 200;

/** Records the end of a slice, with the changes that it made. */
export async function closeSlice(
  session: Session,
  open: Slice,
  end: { outcome: SliceOutcome; summary: string; failures: Failure[] },
): Promise<void> {
  const { before, after, changes, shared, ignoredEdits } = await changeOf(session, open);
  const paths = changes.map(({ path }) => path).filter((path) => !isToolOutput(path));
  const [diff] = await Promise.all([
    end.outcome === 'done' && paths.length > 0
      ? session.workspace.diff(before, after, { paths, maxBytes: 2 * REVIEW_BYTES })
      : '',
    recordDroppedLines(session, open),
  ]);
  session.record({
    type: 'slice_finished',
    slice: open.id,
    snapshot: after,
    changes,
    diffBytes: Math.min(Buffer.byteLength(diff), REVIEW_BYTES),
    ignored: ignoredEdits.filter((edit) => edit.after).map(({ path }) => path),
    ...(before !== open.before && { base: before }),
    ...(shared.length > 0 && { shared }),
    ...(ignoredEdits.length > 0 && { ignoredEdits }),
    ...end,
  });
}

/**
 * Returns what the open slice has changed so far. `before` is the starting tree plus the owner's edits to the slice's
 * files since then, so that the owner's lines are not in the slice's diff, and survive its undo.
 */
export async function changeOf(session: Session, open: Slice): Promise<SliceChange & { before: Snapshot }> {
  const { mission, workspace } = session;
  const after = await workspace.snapshot();
  const paths = [...open.touched].filter((path) => mission.edits.unrecorded.get(path) !== open.id);
  const [atStart, now] = await Promise.all([
    workspace.versionsIn(open.before, paths),
    workspace.versionsIn(after, paths),
  ]);
  const inNeither = now.filter((file, index) => !file.version && !atStart[index]?.version).map(({ path }) => path);
  const ignored = new Map((await workspace.storeFiles(inNeither)).map((file) => [file.path, file]));
  const files = now.map((file) => ({
    ...(ignored.get(file.path) ?? file),
    edits: mission.edits.byPath.get(file.path)?.filter(({ slice }) => slice === open.id) ?? [],
  }));
  const originals = await workspace.withoutEdits(files);
  const rebased: FileVersion[] = [];
  const shared: string[] = [];
  const ignoredEdits: Edit[] = [];
  for (const [index, { path, version, edits }] of files.entries()) {
    const original = originals[index];
    if (!original) shared.push(path);
    if (ignored.has(path))
      ignoredEdits.push({ path, before: original ? original.version : edits[0]?.before, after: version });
    else if (original && original.version !== atStart[index]?.version) rebased.push(original);
  }
  const before = rebased.length > 0 ? await workspace.snapshotOf(rebased, open.before) : open.before;
  const changes = (await workspace.changes(before, after)).filter(({ path }) => open.touched.has(path));
  return { before, after, changes, shared, ignoredEdits: ignoredEdits.filter((edit) => edit.before !== edit.after) };
}

/** Deletes the snapshots that nothing needs, and records which files the rest leave out. Call it between slices. */
export async function pruneSnapshots(session: Session): Promise<void> {
  const { mission, workspace } = session;
  session.authorship.restartFrom(openSlice(mission)?.before);
  await workspace.prune(snapshotsInUse(mission), versionsInUse(mission), snapshotQuotaOf(mission.options));
  await recordSkipped(session);
}

export async function recordSkipped(session: Session): Promise<void> {
  const files = (await session.workspace.skipped()).slice(0, MAX_SKIPPED);
  if (!isDeepStrictEqual(files, session.mission.fence.skipped)) session.record({ type: 'files_skipped', files });
}
