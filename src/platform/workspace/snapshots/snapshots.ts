import { resolve } from 'node:path';
import type { Version } from '../../../core/snapshot';
import { decodeMixed } from '../files/encoding';
import { rawOf, type RawPath, readableOf } from '../files/raw-paths';
import { once, queue } from '../queue';
import type { Repository } from '../repository';
import type { Mask } from '../secrets';
import type { Snapshots } from '../workspace';
import { changesBetween, patchBetween } from './compare';
import { IgnoredFiles } from './ignored-files';
import { merge } from './merge';
import { PermissionLog } from './modes';
import { prune } from './prune';
import { QuotaBudget } from './quota';
import { Recorder } from './recorder';
import { applyEdit, restore } from './restore';
import { openStore } from './store';
import { lostAmong, snapshotOf, storeBytes, storeFiles, versionsIn, withIgnored, withoutEdits } from './versions';
import { Watcher } from './watcher';

/** Ignored files see only this share of the quota, which leaves room for the files that diffs and commits need. */
const SHARE_OF_IGNORED = 0.5;

/** One write queue per store, since the workspaces of several work trees can share a store. */
const queues = new Map<string, ReturnType<typeof queue>>();

/**
 * Opens the part of a workspace that takes and uses snapshots. Operations that write to the store run one at a time.
 */
export function openSnapshots(
  repository: Repository,
  { snapshotDir, quotaBytes, mask }: { snapshotDir: string; quotaBytes?: number; mask: Mask },
): Snapshots & { storeBytes: (path: string, bytes: Buffer) => Promise<Version> } {
  const enqueue = queues.get(resolve(snapshotDir)) ?? queue();
  queues.set(resolve(snapshotDir), enqueue);
  const open = once(async () => {
    const store = await openStore(repository, snapshotDir);
    const modes = new PermissionLog(store);
    const context = { repository, store, modes };
    const recorder = new Recorder(repository, store, modes, quotaBytes);
    return { ...context, recorder, watcher: new Watcher(repository, store), ignoredFiles: new IgnoredFiles(context) };
  });
  const writing = <Result>(action: (opened: Awaited<ReturnType<typeof open>>) => Promise<Result>): Promise<Result> =>
    enqueue(async () => action(await open()));
  /** The outermost ignored paths, as the latest `look` found them. */
  let ignored: RawPath[] = [];
  const show = async (files: Buffer[]): Promise<string> => mask((await Promise.all(files.map(decodeMixed))).join(''));

  const look: Snapshots['look'] = (watch) =>
    writing(async ({ store, recorder, watcher }) => {
      const recorded = await recorder.snapshot(true);
      ({ ignored } = recorded);
      const watched = await watcher.extend(recorded.tree, ignored, watch, new QuotaBudget(store, quotaBytes));
      return { plain: recorded.tree, watched };
    });

  return {
    look,
    snapshot: async (watch) =>
      watch ? (await look(watch)).watched : writing(async ({ recorder }) => (await recorder.snapshot()).tree),
    changes: async (from, to) => changesBetween((await open()).store, from, to),
    diff: async (from, to, what) => patchBetween((await open()).store, { from, to, ...what }, show),
    restore: (move) => writing((opened) => restore(opened, move)),
    merge: (onto, steps) => writing(({ store }) => merge(store, onto, steps)),
    prune: (keep, versions, quota) => writing(({ store }) => prune(store, keep, versions, quota)),
    skipped: () =>
      writing(async ({ recorder, watcher, ignoredFiles }) =>
        [...new Map([...ignoredFiles.uncopied(), ...(await recorder.skipped()), ...watcher.skipped()])]
          .map(([path, why]) => ({ path: readableOf(path), why }))
          .sort((a, b) => (a.path < b.path ? -1 : 1)),
      ),

    storeFiles: (paths) => writing((opened) => storeFiles(opened, paths)),
    versionsIn: async (snapshot, paths) => versionsIn((await open()).store, snapshot, paths),
    lostAmong: async (files) => lostAmong((await open()).store, files),
    snapshotOf: (files, onto) => writing(({ store }) => snapshotOf(store, files, onto)),
    withIgnored: (snapshot, paths) => writing((opened) => withIgnored(opened, snapshot, paths)),
    withoutEdits: (files) => writing(({ store }) => withoutEdits(store, files)),
    applyEdit: (edit) => writing((opened) => applyEdit(opened, edit)),
    scanIgnored: (scan) =>
      writing(({ store, ignoredFiles }) =>
        ignoredFiles.scan(ignored, scan, new QuotaBudget(store, quotaBytes && quotaBytes * SHARE_OF_IGNORED)),
      ),
    isAsCommandLeftIt: async (path) => (await open()).ignoredFiles.isCommands(rawOf(path)),
    storeBytes: (path, bytes) => writing((opened) => storeBytes(opened, path, bytes)),
  };
}
