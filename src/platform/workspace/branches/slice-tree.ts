import type { Move } from '../../../core/slices';
import type { Snapshot } from '../../../core/snapshot';
import { trackedButIgnored } from '../files/listing';
import { lineage } from '../files/paths';
import { lstatOf, type RawPath, readableOf } from '../files/raw-paths';
import type { Repository } from '../repository';
import { hasCopy } from '../snapshots/copies';
import { type Entry, isRegular, isSame, MODES } from '../snapshots/entry';
import type { Difference, Files } from '../snapshots/trees';
import type { BranchFiles, Changes } from './branch-files';
import type { MovedFiles } from './moved-files';
import type { StagingWorktree } from './staging-worktree';

export interface Staging {
  home: Repository;
  staging: StagingWorktree;
  moved: MovedFiles;
}

/** One file's versions: at the tip of the branch, before the slice, and after it. */
interface Versions {
  tip?: Entry;
  before?: Entry;
  after?: Entry;
}

const WHOLE =
  "is committed whole, with changes that are not the slice's, such as your uncommitted work: they could not be told apart";
const DELETED = "is deleted, although it had changes that are not the slice's, such as your uncommitted work";

/** Applies a slice's change to a branch's files. Returns notices for the owner. */
export async function applySlice(context: Staging, files: BranchFiles, slice: Move): Promise<string[]> {
  const { home, staging, moved } = context;
  const committed = files.entries;
  const notices = new Set<string>();
  const isRepository = (folder: RawPath): boolean =>
    committed.get(folder)?.mode === '160000' || lstatOf(home.root, `${folder}/.git`) !== undefined;
  const own = moved.changedBy(slice).filter(({ path }) => {
    const nested = committed.has(path) ? undefined : lineage(path).slice(0, -1).find(isRepository);
    if (nested) notices.add(`${readableOf(nested)} is a repository of its own, so the changes in it are left out`);
    return !nested;
  });

  const before = await stage(context, committed, slice.from, own, 'before');
  const after = await stage(context, committed, slice.to, own, 'after');
  const tracked = new Set(after.ignored.size > 0 ? await trackedButIgnored(home.root, 'latin1') : []);
  const changes: Changes = new Map();
  for (const { path, after: stored } of own) {
    const notice = (text: string): unknown => notices.add(`${readableOf(path)} ${text}`);
    if (stored && moved.standIns.has(stored.id) && !hasCopy(staging.store, stored.id))
      notice('is left out, because no snapshot could store it');
    else if (after.ignored.has(path) && !committed.has(path) && !tracked.has(path)) {
      notice('is left out, because git ignores it');
    } else {
      const versions = { tip: committed.get(path), before: before.entries.get(path), after: after.entries.get(path) };
      const { entry, caveat } = await combine(staging, versions);
      changes.set(path, entry);
      if (caveat) notice(caveat);
    }
  }
  for (const [path, entry] of changes) files.set(path, entry);
  return [...notices];
}

/** Returns what `git add` makes of one side of a slice's files. Git is run only for those that it might alter or leave out. */
async function stage(
  { staging, moved }: Staging,
  committed: Files,
  snapshot: Snapshot,
  changed: Difference[],
  side: 'before' | 'after',
): ReturnType<StagingWorktree['stage']> {
  const [plain, others] = [new Map<RawPath, Entry>(), new Map<RawPath, Entry>()];
  for (const { path, [side]: entry } of changed) {
    if (!entry) continue;
    // Whether git records a new mode depends on its settings.
    const id = entry.mode === (committed.get(path)?.mode ?? MODES.file) && moved.plainBlob(snapshot, path, entry);
    if (id) plain.set(path, { ...entry, id });
    else others.set(path, entry);
  }
  const { entries, ignored } = await staging.stage(committed, snapshot, others);
  return { entries: new Map([...plain, ...entries]), ignored };
}

/**
 * Applies the slice's change to the branch's version of one file. That version differs from the slice's starting one if
 * the owner had uncommitted work, or a hook rewrote the file.
 */
async function combine(
  staging: StagingWorktree,
  { tip, before, after }: Versions,
): Promise<{ entry?: Entry; caveat?: string }> {
  if (isSame(before, after)) return { entry: tip };
  if (!after) return { caveat: tip && tip.id !== before?.id ? DELETED : undefined };
  if (isRegular(tip) && isRegular(before) && isRegular(after)) {
    const mode = before.mode === after.mode ? tip.mode : after.mode;
    const id =
      tip.id === before.id
        ? after.id
        : before.id === after.id
          ? tip.id
          : await staging.merge(tip.id, before.id, after.id);
    return id ? { entry: { mode, id } } : { entry: { mode, id: after.id }, caveat: WHOLE };
  }
  return { entry: after, caveat: tip?.id === before?.id || tip?.id === after.id ? undefined : WHOLE };
}
