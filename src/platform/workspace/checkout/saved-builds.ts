import { createHash } from 'node:crypto';
import { lutimesSync, readFileSync, readlinkSync, rmSync, utimesSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { copyFiles } from '../branches/copy-work-tree';
import { removeFolder } from '../branches/linked-worktree';
import { attempt } from '../files/attempt';
import { contains, isAmong } from '../files/paths';
import { fileOf, lstatOf, type RawPath, readableOf } from '../files/raw-paths';
import { namesIn } from '../files/read-raw';
import { freeBytes } from '../free-bytes';
import { compiledCrates } from './cargo-cache';
import type { Layout } from './confine';
import { filesAmong, stampOthers, type Stamps } from './sweep';

/** A proof and the review after it go back and forth between this many trees. */
const KEPT_BUILDS = 4;
const MAX_BYTES = 512 * 2 ** 20;
/** The copy is made only if the disk has this many times the room for it. */
const ROOM_FACTOR = 10;
const STAMPS_FILE = 'stamps.json';

/** What a switch has left in the checkout. */
export interface Switched {
  /** The files whose changes git can see. Those that the tree holds only as stand-ins are among the `others`. */
  tracked: Set<RawPath>;
  others: Stamps;
}

/** Implements `Checkout.saveBuild`. */
export async function saveBuild(layout: Layout, switched: Switched, name: string): Promise<void> {
  const { files: root, records } = layout.folders;
  const { tracked, others } = switched;
  const now = stampOthers(root, tracked);
  const isCache = isAmong([...compiledCrates(root, tracked)]);
  const made = new Map([...now].filter(([path, stamp]) => others.get(path) !== stamp && !isCache(path)));
  const files = filesAmong(made);
  const bytes = files.reduce((sum, path) => sum + (lstatOf(root, path)?.size ?? 0), 0);
  const hasRemoved = [...others.keys()].some((path) => !now.has(path));
  const isTooLarge = bytes > Math.min(MAX_BYTES, freeBytes(records) / ROOM_FACTOR);
  if (hasRemoved || isTooLarge) return;
  if (files.some((path) => linksOutside(layout, path))) return;

  const folder = folderOf(layout, records, name);
  const copy = join(folder, 'files');
  await removeFolder(folder);
  await removeOldBuilds(join(records, 'builds'));
  await mkdir(copy, { recursive: true, mode: 0o700 });
  await copyFiles(root, copy, [...made.keys()]);
  // The stamps come last, so that a copy that is interrupted is never used.
  await writeFile(join(folder, STAMPS_FILE), describe(stampOthers(copy, new Set())));
}

/** Implements `Checkout.restoreBuild`. A review holds a checkout of its own, so the build may be from another one. */
export async function restoreBuild(layout: Layout, name: string): Promise<boolean> {
  const { files: root, records, allRecords } = layout.folders;
  for (const each of new Set([records, ...allRecords]))
    if (await restore(folderOf(layout, each, name), root)) return true;
  return false;
}

async function restore(folder: string, root: string): Promise<boolean> {
  const copy = join(folder, 'files');
  const intact = (): Stamps | undefined =>
    attempt(() => {
      const expected = readFileSync(join(folder, STAMPS_FILE), 'utf8');
      const stamps = stampOthers(copy, new Set());
      return describe(stamps) === expected ? stamps : undefined;
    });
  const saved = intact();
  if (!saved) return false;
  const [files, now] = [filesAmong(saved), new Date()];
  const clear = (): void => files.forEach((path) => rmSync(fileOf(root, path), { force: true, recursive: true }));
  attempt(() => utimesSync(folder, now, now));
  clear();
  await copyFiles(copy, root, [...saved.keys()]);
  // The checkout that saved the build may have removed it meanwhile.
  if (!intact()) {
    clear();
    return false;
  }
  // The sources have just been written, and make would build again whatever is older than they are.
  for (const path of files) lutimesSync(fileOf(root, path), now, now);
  return true;
}

/** What such a link leads to, as in Bazel's output, may later be gone or be from another tree. */
function linksOutside({ folders, root }: Layout, path: RawPath): boolean {
  if (!lstatOf(folders.files, path)?.isSymbolicLink()) return false;
  return !contains(root, resolve(root, dirname(readableOf(path)), readlinkSync(fileOf(folders.files, path))));
}

function folderOf({ snapshotDir, root }: Layout, records: string, name: string): string {
  const hash = createHash('sha256').update(JSON.stringify([snapshotDir, root, name]));
  return join(records, 'builds', hash.digest('hex').slice(0, 16));
}

function describe(stamps: Stamps): string {
  return JSON.stringify([...stamps].sort());
}

/** Makes room for one more build, by removing those that were used longest ago. */
async function removeOldBuilds(builds: string): Promise<void> {
  const usedAt = (name: string): number => lstatOf(builds, name)?.mtimeMs ?? 0;
  const names = namesIn(builds, '').sort((a, b) => usedAt(b) - usedAt(a));
  for (const name of names.slice(KEPT_BUILDS - 1)) await removeFolder(join(builds, name));
}
