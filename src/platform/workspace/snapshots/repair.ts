import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import type { Snapshot } from '../../../core/snapshot';
import { attempt } from '../files/attempt';
import { isDraft } from '../files/bytes';
import { rawOf } from '../files/raw-paths';
import { fieldsOf, git, GitFailure } from '../git';
import type { Repository } from '../repository';
import { type Archive, refOf, SNAPSHOT_REFS } from './archive';
import type { Entry } from './entry';
import { readObjects, register, writeObject, writeRef } from './objects';
import { initStore, LATEST_REFS, openStore, type Store } from './store';
import { graft } from './trees';

/** How many objects are held in memory at once. */
const BATCH = 200;

export interface RepairRequest {
  /** The snapshots that the mission needs. */
  needed: Snapshot[];
  /** The snapshots known to be plain. These can be registered again even if their commit is lost. */
  plain: Snapshot[];
  /** A way to rebuild a lost starting tree: take the snapshot `from`, and reset `paths` to the repository's HEAD. */
  guess?: { from: Snapshot; paths: string[] };
}

export interface Repair {
  wasDamaged: boolean;
  /** The needed snapshots that are still missing objects. They are no longer listed in the store. */
  incomplete: Snapshot[];
}

/**
 * Repairs a store after a power cut has emptied or dropped its newest files. Objects are named by their content, so a
 * lost one can be copied from the repository's git data, or returns with any later snapshot that holds it. Nothing else
 * may use the store during the repair.
 */
export async function repairStore(repository: Repository, dir: string, request: RepairRequest): Promise<Repair> {
  if (!existsSync(dir) && request.needed.length === 0) return { wasDamaged: false, incomplete: [] };
  const wasInitialized = await initStore(dir);
  const store = await openStore(repository, dir);
  const corrupt = corruptObjects(dir);
  for (const path of corrupt) rmSync(join(dir, path), { force: true });
  await indexPacks(store);
  if (corrupt.length === 0 && (await isConnected(store, request.needed)))
    return { wasDamaged: wasInitialized, incomplete: [] };

  const origin: Archive = {
    dir: repository.commonDir,
    // Network access is disabled, because a partial clone would ask its remote for each missing object.
    git: (args, call) => git(['-c', 'protocol.allow=never', ...args], { ...call, cwd: repository.root }),
  };
  const commits = await commitsIn(store);
  if (request.guess) await guessTree(store, origin, request.guess);
  const listed = refsIn(dir, SNAPSHOT_REFS).map((ref) => ref.slice(SNAPSHOT_REFS.length + 1));
  const trees = [...new Set([...request.needed, ...listed, ...[...commits.values()].map(({ tree }) => tree)])];
  await copyMissing(origin, store, trees);
  const whole = new Set<Snapshot>();
  for (const tree of trees) if ((await missingUnder(store, [tree])).length === 0) whole.add(tree);
  await relist(store, commits, whole, { ...request, needed: [...request.needed, ...listed] });
  await rebuildIndexes(store);
  return { wasDamaged: true, incomplete: request.needed.filter((tree) => !existsSync(join(dir, refOf(tree)))) };
}

/** Lists loose objects whose content does not match their id, and empty pack files. Git never rewrites either kind. */
function corruptObjects(dir: string): string[] {
  return filesIn(dir, 'objects').filter((path) => {
    if (path.startsWith('objects/pack/')) return statSync(join(dir, path)).size === 0;
    const id = /^objects\/([0-9a-f]{2})\/([0-9a-f]{38})$/.exec(path)?.slice(1).join('');
    if (id === undefined) return false;
    // A read error is thrown rather than caught, because an unreadable file may be intact and must not be removed.
    const stored = readFileSync(join(dir, path));
    return attempt(() => createHash('sha1').update(inflateSync(stored)).digest('hex')) !== id;
  });
}

async function indexPacks(store: Store): Promise<void> {
  for (const pack of filesIn(store.dir, 'objects/pack').filter((path) => /\/pack-\w+\.pack$/.test(path))) {
    const path = join(store.dir, pack);
    if (!existsSync(path.replace(/pack$/, 'idx'))) await store.git(['index-pack', path], { okExitCodes: [128] });
  }
}

/** Whether every needed snapshot has a ref, and every ref has all of its objects. */
async function isConnected(store: Store, needed: Snapshot[]): Promise<boolean> {
  const refs = new Map(refsIn(store.dir, 'refs').map((ref) => [ref, targetOf(store, ref)]));
  if (needed.some((tree) => !refs.has(refOf(tree))) || [...refs.values()].includes(undefined)) return false;
  try {
    await store.git(['rev-list', '--objects', '--quiet', '--all']);
    return true;
  } catch (error) {
    if (error instanceof GitFailure) return false;
    throw error;
  }
}

type Commits = Map<string, { tree: Snapshot; parent?: string }>;

async function commitsIn(store: Store): Promise<Commits> {
  const all = await store.git(['cat-file', '--batch-check', '--batch-all-objects', '--unordered']);
  const ids = [...all.toString().matchAll(/^(\w+) commit /gm)].map(([, id = '']) => id);
  return new Map(
    [...(await readObjects(store, ids))].map(([id, bytes]) => {
      const [, tree = '', parent] = /^tree (\w+)\n(?:parent (\w+))?/.exec(bytes.toString()) ?? [];
      return [id, { tree, parent }];
    }),
  );
}

/** Stores the tree objects of the guess. A wrong guess is harmless, since its id differs from the lost tree's. */
async function guessTree(
  store: Store,
  origin: Archive,
  { from, paths }: NonNullable<RepairRequest['guess']>,
): Promise<void> {
  const entries = new Map<string, Entry | undefined>(paths.map((path) => [rawOf(path), undefined]));
  for (const record of fieldsOf(await origin.git(['ls-tree', '-r', '-z', 'HEAD'], { okExitCodes: [128] }), 'latin1')) {
    const [, mode = '', id = '', path = ''] = /^(\d+) blob (\w{40})\t(.*)$/s.exec(record) ?? [];
    if (entries.has(path)) entries.set(path, { mode, id });
  }
  await graft(store, from, entries);
}

/** Copies missing objects from the repository. It repeats, because a copied tree can reveal more missing objects. */
async function copyMissing(origin: Archive, store: Store, trees: Snapshot[]): Promise<void> {
  for (;;) {
    const found = [...(await kindsOf(origin, await missingUnder(store, trees)))];
    if (found.length === 0) return;
    for (let start = 0; start < found.length; start += BATCH) {
      const batch = found.slice(start, start + BATCH);
      const objects = await readObjects(
        origin,
        batch.map(([id]) => id),
      );
      for (const [id, kind] of batch) {
        const copied = await writeObject(store, kind, objects.get(id) ?? Buffer.alloc(0));
        if (copied !== id) throw new Error(`The object ${id} is damaged in ${origin.dir} too. Run "git fsck".`);
      }
    }
  }
}

async function missingUnder(store: Store, trees: Snapshot[]): Promise<string[]> {
  const present = await kindsOf(store, trees);
  const input = [...present.keys()].map((id) => `${id}\n`).join('');
  const below =
    present.size === 0 ? '' : await store.git(['rev-list', '--objects', '--missing=print', '--stdin'], { input });
  const missing = [...below.toString().matchAll(/^\?(\w+)$/gm)].map(([, id = '']) => id);
  return [...trees.filter((tree) => !present.has(tree)), ...missing];
}

/** Returns the kind of each blob or tree among `ids`, leaving out those that are not stored. */
async function kindsOf(archive: Archive, ids: string[]): Promise<Map<string, 'blob' | 'tree'>> {
  const lines = await archive.git(['cat-file', '--batch-check'], { input: ids.map((id) => `${id}\n`).join('') });
  const found = [...lines.toString().matchAll(/^(\w{40}) (blob|tree) /gm)];
  return new Map(found.map(([, id = '', kind]) => [id, kind === 'tree' ? 'tree' : 'blob']));
}

/** Removes refs to incomplete snapshots, and restores the ref of each needed snapshot that is complete. */
async function relist(
  store: Store,
  commits: Commits,
  whole: Set<Snapshot>,
  { needed, plain }: RepairRequest,
): Promise<void> {
  const isSound = (id: string | undefined): boolean => {
    const commit = commits.get(id ?? '');
    return commit !== undefined && whole.has(commit.tree) && (commit.parent === undefined || isSound(commit.parent));
  };
  for (const ref of refsIn(store.dir, 'refs')) if (!isSound(targetOf(store, ref))) rmSync(join(store.dir, ref));
  for (const tree of needed.filter((each) => whole.has(each) && !existsSync(join(store.dir, refOf(each))))) {
    const commit = [...commits].find(([id, each]) => each.tree === tree && isSound(id))?.[0];
    if (commit) await writeRef(store, refOf(tree), commit);
    else if (plain.includes(tree)) await register(store, tree);
  }
}

/** Rebuilds every index, because an index that names a lost object would keep git from storing that file again. */
async function rebuildIndexes(store: Store): Promise<void> {
  for (const name of readdirSync(store.dir).filter((each) => /^index-\w+$/.test(each))) {
    const [index, latest] = [join(store.dir, name), `${LATEST_REFS}/${name}-plain`];
    for (const path of [index, `${index}.lock`]) rmSync(path, { force: true });
    if (existsSync(join(store.dir, latest))) await store.git(['read-tree', latest], { env: { GIT_INDEX_FILE: index } });
  }
}

function targetOf({ dir }: Store, ref: string): string | undefined {
  return /^([0-9a-f]{40})\n$/.exec(readFileSync(join(dir, ref), 'latin1'))?.[1];
}

function refsIn(dir: string, folder: string): string[] {
  return filesIn(dir, folder).filter((path) => !isDraft(path));
}

/** Lists the files below `folder`, as paths relative to the store. */
function filesIn(dir: string, folder: string): string[] {
  const entries = existsSync(join(dir, folder)) ? readdirSync(join(dir, folder), { withFileTypes: true }) : [];
  return entries.flatMap((entry) =>
    entry.isDirectory() ? filesIn(dir, `${folder}/${entry.name}`) : `${folder}/${entry.name}`,
  );
}
