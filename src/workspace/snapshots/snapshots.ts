import { resolve } from 'node:path';
import { decodeMixed } from '../files/encoding';
import { readableOf } from '../files/raw-paths';
import { once, queue } from '../queue';
import type { Repository } from '../repository';
import type { Mask } from '../secrets';
import type { Workspace } from '../workspace';
import { changesBetween, patchBetween } from './compare';
import { merge } from './merge';
import { Allowance } from './quota';
import { Recorder } from './recorder';
import { restore } from './restore';
import { openStore } from './store';
import { tidy } from './tidy';
import { Watcher } from './watcher';

type Snapshots = Pick<Workspace, 'snapshot' | 'look' | 'changes' | 'diff' | 'restore' | 'merge' | 'tidy' | 'skipped'>;

/** By store, since the workspaces of several work trees can share one. */
const queues = new Map<string, ReturnType<typeof queue>>();

/** The part of a workspace that takes and uses snapshots. What writes to the store takes turns. */
export function openSnapshots(
  repository: Repository,
  { snapshotDir, quotaBytes, mask }: { snapshotDir: string; quotaBytes?: number; mask: Mask },
): Snapshots {
  const inTurn = queues.get(resolve(snapshotDir)) ?? queue();
  queues.set(resolve(snapshotDir), inTurn);
  const open = once(async () => {
    const store = await openStore(repository, snapshotDir);
    const recorder = new Recorder(repository, store, quotaBytes);
    return { repository, store, recorder, watcher: new Watcher(repository, store) };
  });
  const show = async (files: Buffer[]): Promise<string> => mask((await Promise.all(files.map(decodeMixed))).join(''));

  const look: Snapshots['look'] = (watch) =>
    inTurn(async () => {
      const { store, recorder, watcher } = await open();
      const { tree, ignored } = await recorder.snapshot(watch.fence.forbid.length > 0);
      return { plain: tree, watched: await watcher.extend(tree, ignored, watch, new Allowance(store, quotaBytes)) };
    });

  return {
    look,
    snapshot: async (watch) =>
      watch ? (await look(watch)).watched : inTurn(async () => (await (await open()).recorder.snapshot()).tree),
    changes: async (from, to) => changesBetween((await open()).store, from, to),
    diff: async (from, to, what) => patchBetween((await open()).store, { from, to, ...what }, show),
    restore: (snapshot, paths) => inTurn(async () => restore(await open(), snapshot, paths)),
    merge: (onto, steps) => inTurn(async () => merge((await open()).store, onto, steps)),
    tidy: (keep, quota) => inTurn(async () => tidy((await open()).store, keep, quota)),
    skipped: () =>
      inTurn(async () => {
        const { recorder, watcher } = await open();
        const skipped = [...(await recorder.skipped()), ...watcher.skipped()];
        return skipped
          .map(([path, why]) => ({ path: readableOf(path), why }))
          .sort((a, b) => (a.path < b.path ? -1 : 1));
      }),
  };
}
