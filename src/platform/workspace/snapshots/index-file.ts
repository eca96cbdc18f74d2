import { readdirSync, rmSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { EMPTY_BLOB } from '../../../core/snapshot';
import { attempt } from '../files/attempt';
import { isDraft } from '../files/bytes';
import { isAgentPath } from '../files/paths';
import { fileOf, inputOf, lstatOf, type RawPath } from '../files/raw-paths';
import { fieldsOf } from '../git';
import type { Store } from './store';

const NO_OBJECT = '0'.repeat(40);
const STALE_LOCK_MS = 1000;
/** A write that is under way changes or renames its temporary file sooner than this. */
const STALE_DRAFT_MS = 2000;

export interface Status {
  /** The commit that HEAD names, when the index holds exactly its tree. */
  indexed: string | undefined;
  changed: RawPath[];
  deleted: RawPath[];
  /** The outermost ignored paths, if they were requested. Folders end in a slash. */
  ignored: RawPath[];
}

/** Compares the work tree with the store's index. It takes one git process, unless there is a new nested repository. */
export async function readStatus(store: Store, withIgnored: boolean): Promise<Status> {
  const entered = new Set<RawPath>();
  for (;;) {
    const status = await plainStatus(store, withIgnored);
    const isFolder = (path: RawPath): boolean => path.endsWith('/');
    const nested = status.changed.filter((path) => isFolder(path) && !entered.has(path) && holdsFiles(store, path));
    if (nested.length === 0) return { ...status, changed: status.changed.filter((path) => !isFolder(path)) };

    // Git enters a nested repository only if the index has a path inside it. The next status reports this one deleted.
    await setEntries(
      store,
      nested.map((folder) => `100644 ${EMPTY_BLOB}\t${folder}.longhaul-marker`),
    );
    for (const folder of nested) entered.add(folder);
  }
}

export async function addFiles(store: Store, paths: RawPath[]): Promise<void> {
  await updateIndex(store, ['--add', '--remove', '--replace', '--stdin'], paths);
}

export async function removeFiles(store: Store, paths: RawPath[]): Promise<void> {
  await setEntries(
    store,
    paths.map((path) => `0 ${NO_OBJECT}\t${path}`),
  );
}

/** Adds stand-ins as skip-worktree entries, so that git does not read the real files to compare them. */
export async function addStandIns(store: Store, ids: Map<RawPath, string>): Promise<void> {
  await setEntries(
    store,
    [...ids].map(([path, id]) => `100644 ${id}\t${path}`),
  );
  await updateIndex(store, ['--skip-worktree', '--stdin'], [...ids.keys()]);
}

/** Returns the blob id of each stand-in in the index, by path. */
export async function listStandIns(store: Store): Promise<Map<RawPath, string>> {
  const entries = fieldsOf(await store.git(['ls-files', '-z', '-t', '--stage']), 'latin1');
  const standIns = entries.filter((entry) => entry.startsWith('S '));
  return new Map(standIns.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.split(' ')[2] ?? '']));
}

export async function listIgnoredEntries(store: Store): Promise<RawPath[]> {
  return fieldsOf(await store.git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']), 'latin1');
}

/** Each entry is `mode id<tab>path`. */
async function setEntries(store: Store, entries: string[]): Promise<void> {
  await updateIndex(store, ['--add', '--replace', '--index-info'], entries);
}

/** Removes the index lock left by a killed git. A git that outlived its runner first gets a moment to finish. */
export async function clearStaleLock({ index }: Store): Promise<void> {
  const lock = `${index}.lock`;
  for (let waited = 0; ; waited += 50) {
    const found = statSync(lock, { throwIfNoEntry: false });
    if (!found) return;
    if (Math.max(waited, Date.now() - found.mtimeMs) > STALE_LOCK_MS) return rm(lock, { force: true });
    await sleep(50);
  }
}

/** Replaces a damaged index with the last snapshot, or with an empty index if there is no snapshot. */
export async function rebuildIndex(store: Store): Promise<void> {
  await rm(store.index, { force: true });
  await store.git(['read-tree', 'HEAD'], { okExitCodes: [128] });
}

async function plainStatus(store: Store, withIgnored: boolean): Promise<Status> {
  const args = ['--porcelain=v2', '--branch', '--untracked-files=all', '--no-renames'];
  const status: Status = { indexed: undefined, changed: [], deleted: [], ignored: [] };
  if (withIgnored) args.push('--ignored=matching');
  for (const record of fieldsOf(await store.status(args), 'latin1')) {
    if (record.startsWith('# branch.oid ')) status.indexed = record.split(' ')[2];
    if (record.startsWith('! ')) status.ignored.push(record.slice(2));
    const [, staged = '.', onDisk, path] = /^(?:\?|1 (.)(.)(?: \S+){6}) (.*)$/s.exec(record) ?? [];
    if (staged !== '.') status.indexed = undefined;
    if (path === undefined || onDisk === '.' || isAgentPath(path)) continue;
    if (isDraft(path)) removeIfAbandoned(store, path);
    else (onDisk === 'D' ? status.deleted : status.changed).push(path);
  }
  return status;
}

/** A process that is killed in the middle of an atomic write leaves its temporary file among the owner's files. */
function removeIfAbandoned({ root }: Store, draft: RawPath): void {
  const found = lstatOf(root, draft);
  if (found && Date.now() - found.ctimeMs > STALE_DRAFT_MS) attempt(() => rmSync(fileOf(root, draft)));
}

function holdsFiles({ root }: Store, repository: RawPath): boolean {
  return readdirSync(fileOf(root, repository)).some((name) => name !== '.git');
}

async function updateIndex(store: Store, args: string[], records: string[]): Promise<void> {
  if (records.length > 0) await store.git(['update-index', '-z', ...args], { input: inputOf(records) });
}
