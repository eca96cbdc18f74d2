import { isUtf8 } from 'node:buffer';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import { lineage } from '../files/paths';
import { type RawPath, readableOf } from '../files/raw-paths';
import { batchesOf } from '../git';
import { lruCache } from '../lru-cache';
import { LONGEST_KEY } from '../secrets';
import { type Archive, requireSnapshots } from './archive';
import { type Entry, GAPS, isSame, MODES } from './entry';
import { PERMISSIONS_FILE, permissionsIn } from './permissions';
import { compareEach, compareTrees, type Difference } from './trees';

const DIFF = ['diff-tree', '-r', '--no-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];
const CUT = '\n[The rest of the diff is left out.]\n';

/** Caches comparisons, since snapshots never change and several guards compare the same pair. */
const comparisons = lruCache<Difference[]>(32, (found) => found.length < 5000);

interface PatchRequest {
  from: Snapshot;
  to: Snapshot;
  paths: string[];
  maxBytes: number;
  binary?: boolean;
}

/** Lists the files that differ. The contents of a gap in either snapshot are unknown, so only its folder is listed. */
export async function changesBetween(archive: Archive, from: Snapshot, to: Snapshot): Promise<FileChange[]> {
  const all = await withPermissions(archive, from, to);
  const gaps = new Set(all.filter(({ before, after }) => isGap(before) || isGap(after)).map(({ path }) => path));
  const filled = new Set<RawPath>();
  const known = all.filter(({ path }) => {
    const gap = gaps.size === 0 ? undefined : lineage(path).find((folder) => folder !== path && gaps.has(folder));
    if (gap !== undefined) filled.add(gap);
    return gap === undefined;
  });
  const counts = (entry: Entry | undefined): boolean => entry !== undefined && !isSame(entry, GAPS.other);
  return known
    .filter(({ before, after }) => counts(before) || counts(after))
    .map(({ path, before, after }) => ({
      path: readableOf(path),
      kind: filled.has(path) || (before && after) ? 'modified' : after ? 'added' : 'deleted',
    }));
}

export async function differences(archive: Archive, from: Snapshot, to: Snapshot): Promise<Difference[]> {
  return (await treeDifferences(archive, from, to)).filter(({ path }) => path !== PERMISSIONS_FILE);
}

/** Like `differences`, for many pairs at the cost of one. */
export async function differencesOfEach(
  archive: Archive,
  pairs: { from: Snapshot; to: Snapshot }[],
): Promise<Difference[][]> {
  requireSnapshots(archive, ...new Set(pairs.flatMap(({ from, to }) => (from === to ? [] : [from, to]))));
  return (await compareEach(archive, pairs)).map((found) => found.filter(({ path }) => path !== PERMISSIONS_FILE));
}

async function withPermissions(archive: Archive, from: Snapshot, to: Snapshot): Promise<Difference[]> {
  const all = new Map((await treeDifferences(archive, from, to)).map((found) => [found.path, found]));
  const lists = all.get(PERMISSIONS_FILE);
  all.delete(PERMISSIONS_FILE);
  if (!lists?.before || !lists.after) return [...all.values()];
  const [earlier, later] = await Promise.all([permissionsIn(archive, from), permissionsIn(archive, to)]);
  for (const [path, bits] of earlier) {
    if ((later.get(path) ?? bits) !== bits && !all.has(path)) all.set(path, { ...lists, path });
  }
  return [...all.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

async function treeDifferences(archive: Archive, from: Snapshot, to: Snapshot): Promise<Difference[]> {
  if (from === to) return [];
  requireSnapshots(archive, from, to);
  return comparisons(`${archive.dir} ${from} ${to}`, () => compareTrees(archive, from, to));
}

/** Returns a patch. `show` decodes it for reading, and is skipped for a `binary` patch, which must stay exact. */
export async function patchBetween(
  archive: Archive,
  request: PatchRequest,
  show: (files: Buffer[]) => Promise<string>,
): Promise<string> {
  const { from, to, binary } = request;
  requireSnapshots(archive, from, to);
  const maxBytes = Math.min(request.maxBytes + LONGEST_KEY, 2 ** 28);
  let patch = '';
  for (const paths of batchesOf(request.paths.map((path) => path || '.'))) {
    const print = (...settings: string[]): Promise<Buffer> =>
      archive.git([...settings, ...DIFF, binary ? '--binary' : '--patch', from, to, '--', ...paths], { maxBytes });
    const printed = await print(...(binary ? ['-c', 'core.quotePath=true'] : []));
    const files = filesOf(printed);
    if (printed.length >= maxBytes) {
      return cut(patch + (await show(files)).slice(0, -LONGEST_KEY), request.maxBytes);
    }
    patch += binary ? await exact(files, print) : await show(files);
    if (Buffer.byteLength(patch) > request.maxBytes) return cut(patch, request.maxBytes);
  }
  return patch;
}

function isGap(entry: Entry | undefined): boolean {
  return entry?.mode === MODES.gap;
}

/**
 * Returns a patch that `git apply` takes. A file that is not UTF-8 gets a binary patch, so that a string can hold it.
 */
async function exact(files: Buffer[], print: (...settings: string[]) => Promise<Buffer>): Promise<string> {
  if (files.every(isUtf8)) return Buffer.concat(files).toString();
  const asBinary = filesOf(await print('-c', 'core.quotePath=true', '-c', 'diff.stored.binary=true'));
  return files.map((file, index) => (isUtf8(file) ? file : asBinary[index])?.toString() ?? CUT).join('');
}

function filesOf(patch: Buffer): Buffer[] {
  const parts = patch.toString('latin1').split(/(?<=\n)(?=diff --git )/);
  return parts
    .filter((part) => !part.startsWith(`diff --git a/${PERMISSIONS_FILE} `))
    .map((part) => Buffer.from(part, 'latin1'));
}

function cut(patch: string, maxBytes: number): string {
  const kept = Buffer.from(patch).subarray(0, Math.max(0, maxBytes - CUT.length));
  return kept.toString().replace(/\uFFFD$/, '') + CUT.slice(0, maxBytes);
}
