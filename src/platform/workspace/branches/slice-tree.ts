import type { Move } from '../../../core/slices';
import { trackedButIgnored } from '../files/listing';
import { isAgentPath, isAmong, lineage } from '../files/paths';
import { lstatOf, type RawPath, readableOf } from '../files/raw-paths';
import type { Repository } from '../repository';
import type { Archive } from '../snapshots/archive';
import { differences } from '../snapshots/compare';
import { hasCopy } from '../snapshots/copies';
import { type Entry, isRegular, isSame, MODES } from '../snapshots/entry';
import { standInsAmong } from '../snapshots/stand-ins';
import type { Difference } from '../snapshots/trees';
import type { StagingWorktree } from './staging-worktree';

/** One file's versions: at the tip of the branch, before the slice, and after it. */
interface Versions {
  tip?: Entry;
  before?: Entry;
  after?: Entry;
}

const WHOLE =
  "is committed whole, with changes that are not the slice's, such as your uncommitted work: they could not be told apart";
const DELETED = "is deleted, although it had changes that are not the slice's, such as your uncommitted work";

/** Applies a slice's change to the tree `tip`. Returns the new tree, and notices for the owner. */
export async function treeWithSlice(
  home: Repository,
  staging: StagingWorktree,
  tip: string,
  slice: Move,
): Promise<{ tree: string; notices: string[] }> {
  const changed = await changedFiles(staging.store, slice);
  if (changed.length === 0) return { tree: tip, notices: [] };

  const committed = await staging.entriesOf(tip);
  const notices = new Set<string>();
  const isRepository = (folder: RawPath): boolean =>
    committed.get(folder)?.mode === '160000' || lstatOf(home.root, `${folder}/.git`) !== undefined;
  const own = changed.filter(({ path }) => {
    const nested = committed.has(path) ? undefined : lineage(path).slice(0, -1).find(isRepository);
    if (nested) notices.add(`${readableOf(nested)} is a repository of its own, so the changes in it are left out`);
    return !nested;
  });

  const paths = own.map(({ path }) => path);
  const before = await staging.stage(tip, slice.from, paths);
  const after = await staging.stage(tip, slice.to, paths);
  const standIns = await standInsAmong(
    staging.store,
    own.flatMap((file) => file.after ?? []),
  );
  const tracked = new Set(after.ignored.size > 0 ? await trackedButIgnored(home.root, 'latin1') : []);
  const changes = new Map<RawPath, Entry | undefined>();
  for (const { path, after: stored } of own) {
    const notice = (text: string): unknown => notices.add(`${readableOf(path)} ${text}`);
    if (stored && standIns.has(stored.id) && !hasCopy(staging.store, stored.id))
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
  return { tree: await staging.amend(tip, changes), notices: [...notices] };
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

/** Lists the slice's changes, without what only watched snapshots hold: `.git`, `.agent`, and gaps with their files. */
async function changedFiles(archive: Archive, { from, to, paths }: Move): Promise<Difference[]> {
  const all = await differences(archive, from, to);
  const gaps = all.filter(({ before, after }) => before?.mode === MODES.gap || after?.mode === MODES.gap);
  const isHidden = isAmong(['.git', ...gaps.map(({ path }) => path)]);
  const isNamed = isAmong(paths);
  return all.filter(({ path }) => isNamed(readableOf(path)) && !isHidden(path) && !isAgentPath(path));
}
