import { mkdir, mkdtemp, readFile, readlink, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Conflict } from '../../../addons/threads/schema/events';
import { MARKER_LABELS } from '../../../core/conflict-markers';
import type { Snapshot } from '../../../core/snapshot';
import { UserError } from '../../../lib/user-error';
import { isAgentPath } from '../files/paths';
import { fileOf, inputOf, lstatOf, rawOf, type RawPath } from '../files/raw-paths';
import { fieldsOf, GitFailure } from '../git';
import type { Repository } from '../repository';
import { type Archive, openArchive } from '../snapshots/archive';
import { type Entry, isRegular, MODES } from '../snapshots/entry';
import { merge } from '../snapshots/merge';
import { readObjects, register, writeObject } from '../snapshots/objects';
import { standInsAmong } from '../snapshots/stand-ins';
import { entriesOf, graft } from '../snapshots/trees';
import { hooklessGit, lineOf } from './linked-worktree';

export interface MergeRequest {
  snapshotDir: string;
  /** The branch being merged. Its name labels its side in conflict markers. */
  branch: string;
  /** The change to merge is the diff from the commit `since` to `commit`. */
  since: string;
  commit: string;
  /** `work` is the mission's current tree, and `base` is the tree that it started from. */
  work: Snapshot;
  base: Snapshot;
  /** Paths in which the merged branch's version wins a conflict. */
  yielding: string[];
}

export interface MergedTrees {
  work: Snapshot;
  base: Snapshot;
  conflicts: Conflict[];
}

type Entries = Map<RawPath, Entry>;

/** `git merge-file` exits with the number of conflicts. */
const CONFLICT_COUNTS = Array.from({ length: 127 }, (_, index) => index + 1);

/** Returns the merge base of `commit` with the worktree's HEAD and the commits that were already `merged`. */
export async function mergeBaseOf({ root }: Repository, commit: string, merged: string[]): Promise<string> {
  const shared = lineOf(await hooklessGit(['merge-base', commit, 'HEAD', ...merged], { cwd: root, okExitCodes: [1] }));
  if (!shared) throw new UserError("That branch has no commit in common with the mission's worktree.");
  return shared;
}

/** Merges into new snapshots, so that no file, index or ref changes before the intent is recorded. */
export async function mergedTrees(worktree: Repository, request: MergeRequest): Promise<MergedTrees> {
  const archive = openArchive(request.snapshotDir);
  const scratch = await mkdtemp(join(tmpdir(), 'longhaul-merge-'));
  try {
    const [before, after] = await changedFiles(worktree, archive, request, scratch);
    const empty = await writeObject(archive, 'tree', Buffer.alloc(0));
    const step = { from: await withEntries(archive, empty, before), to: await withEntries(archive, empty, after) };
    const mergeInto = (tree: Snapshot): ReturnType<typeof merge> => merge(archive, tree, [{ ...step, paths: [''] }]);
    const theirs = (paths: string[]): Map<RawPath, Entry | undefined> =>
      new Map(paths.map(rawOf).map((path) => [path, after.get(path)]));

    const [base, work] = [await mergeInto(request.base), await mergeInto(request.work)];
    const ours = await entriesOf(archive, request.work);
    const resolved = theirs(work.conflicts.filter((path) => request.yielding.includes(path)));
    const conflicts: Conflict[] = [];
    for (const path of work.conflicts.filter((each) => !resolved.has(rawOf(each)))) {
      const [own, old, other] = [ours, before, after].map((entries) => entries.get(rawOf(path)));
      const marked = await withMarkers(archive, { own, old, other }, request.branch, scratch);
      if (marked) resolved.set(rawOf(path), marked);
      const kind = marked ? 'marked' : old && !other ? 'deleted_there' : old && !own ? 'deleted_here' : 'unmergeable';
      conflicts.push({ path, kind });
    }
    return {
      work: await withEntries(archive, work.snapshot, resolved),
      base: await withEntries(archive, base.snapshot, theirs(base.conflicts)),
      conflicts,
    };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function withEntries(
  archive: Archive,
  tree: string,
  entries: Map<RawPath, Entry | undefined>,
): Promise<Snapshot> {
  const snapshot = await graft(archive, tree, entries);
  await register(archive, snapshot);
  return snapshot;
}

/** Returns the old and new version of each changed file as a checkout writes it, after filters and EOL conversion. */
async function changedFiles(
  { root }: Repository,
  archive: Archive,
  { since, commit }: MergeRequest,
  scratch: string,
): Promise<[Entries, Entries]> {
  const raw = await hooklessGit(['diff-tree', '-r', '-z', '--no-renames', since, commit], { cwd: root });
  const fields = fieldsOf(raw, 'latin1');
  const changes = fields.flatMap((field, index) =>
    index % 2 === 0 ? { modes: field.slice(1).split(' '), path: fields[index + 1] ?? '' } : [],
  );
  const versionsIn = async (tree: string, side: 0 | 1): Promise<Entries> => {
    const files = changes
      .map(({ modes, path }) => ({ mode: modes[side] ?? '', path }))
      .filter(({ mode, path }) => mode !== '000000' && mode !== MODES.gap && !isAgentPath(path));
    const folder = join(scratch, `side-${side}`);
    const call = { cwd: root, env: { GIT_INDEX_FILE: `${folder}.index` } };
    await mkdir(folder);
    await hooklessGit(['read-tree', '--no-recurse-submodules', tree], call);
    const input = inputOf(files.map(({ path }) => path));
    await hooklessGit(['checkout-index', '--force', `--prefix=${folder}/`, '-z', '--stdin'], { ...call, input });
    const entries: Entries = new Map();
    for (const { mode, path } of files) {
      const file = fileOf(folder, path);
      const bytes = await (lstatOf(folder, path)?.isSymbolicLink() ? readlink(file, 'buffer') : readFile(file));
      entries.set(path, { mode, id: await writeObject(archive, 'blob', bytes) });
    }
    return entries;
  };
  return [await versionsIn(since, 0), await versionsIn(commit, 1)];
}

/** Stores the file with conflict markers. Returns undefined unless both sides have it as text. */
async function withMarkers(
  archive: Archive,
  { own, old, other }: Record<'own' | 'old' | 'other', Entry | undefined>,
  branch: string,
  scratch: string,
): Promise<Entry | undefined> {
  if (!isRegular(own) || !isRegular(other) || (await standInsAmong(archive, [own])).size > 0) return undefined;
  const versions = [own, isRegular(old) ? old : undefined, other];
  const blobs = await readObjects(
    archive,
    versions.flatMap((version) => version?.id ?? []),
  );
  const files = versions.map((_, index) => join(scratch, `version-${index}`));
  await Promise.all(files.map((file, index) => writeFile(file, blobs.get(versions[index]?.id ?? '') ?? '')));
  const labels = [MARKER_LABELS.ours, MARKER_LABELS.base, branch].flatMap((label) => ['-L', label]);
  try {
    const text = await archive.git(['merge-file', '--stdout', '--diff3', ...labels, ...files], {
      okExitCodes: CONFLICT_COUNTS,
    });
    return { mode: own.mode, id: await writeObject(archive, 'blob', text) };
  } catch (error) {
    if (error instanceof GitFailure && error.exitCode === 255) return undefined;
    throw error;
  }
}
