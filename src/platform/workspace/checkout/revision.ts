import { existsSync } from 'node:fs';
import { mkdir, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, UserError } from '../../../lib/user-error';
import { hooklessGit, lineOf, removeFolder } from '../branches/linked-worktree';
import { isAgentPath } from '../files/paths';
import { inputOf, type RawPath, readableOf } from '../files/raw-paths';
import { fieldsOf, git } from '../git';
import { findRepository, type Repository } from '../repository';
import { type Entry, isSame, MODES } from '../snapshots/entry';
import type { Store } from '../snapshots/store';
import { entriesOf, type Files } from '../snapshots/trees';

export async function commitOf({ root }: Repository, revision: string): Promise<string> {
  const args = ['rev-parse', '-q', '--verify', '--end-of-options', `${revision}^{commit}`];
  const commit = lineOf(await git(args, { cwd: root, okExitCodes: [1, 128] }));
  if (!/^[0-9a-f]{40,}$/.test(commit)) {
    throw new UserError(`There is no commit "${revision}" in ${root}. Check the name, or fetch it first.`);
  }
  return commit;
}

/**
 * Returns the changes that turn the `present` files into those of a commit, and stores the new content. Git itself
 * checks out the files that differ, so line endings and filters such as LFS apply as they do in the owner's folder.
 */
export async function revisionChanges(
  repository: Repository,
  store: Store,
  commit: string,
  present: Files,
): Promise<Map<RawPath, Entry | undefined>> {
  const folder = await mkdtemp(join(store.dir, 'revision-'));
  const removed = new Set(present.keys());
  const written: RawPath[] = [];

  const checkOut = async (source: Repository, id: string, prefix: RawPath): Promise<void> => {
    const workTree = join(folder, 'files', readableOf(prefix));
    await mkdir(workTree, { recursive: true });
    const env = { GIT_DIR: source.gitDir, GIT_WORK_TREE: workTree, GIT_INDEX_FILE: join(folder, 'index') };
    const run: Store['git'] = (args, call) => hooklessGit([...PLAIN_INDEX, ...args], { ...call, cwd: workTree, env });
    const entries = [...(await entriesOf({ dir: source.gitDir, git: run }, id))].filter(
      ([path]) => !isAgentPath(prefix + path),
    );
    const files = entries.filter(([, { mode }]) => mode !== MODES.gap);
    const differing = files.filter(([path, entry]) => !isSame(entry, present.get(prefix + path))).map(([path]) => path);
    for (const [path] of files) removed.delete(prefix + path);
    for (const path of differing) written.push(prefix + path);
    if (differing.length > 0) {
      await run(['read-tree', '--no-recurse-submodules', id]);
      await run(['checkout-index', '-z', '--stdin'], { input: inputOf(differing) });
    }
    for (const [path, entry] of entries.filter(([, { mode }]) => mode === MODES.gap)) {
      const submodule = await submoduleAt(source, readableOf(path), entry.id);
      if (submodule) await checkOut(submodule, entry.id, `${prefix}${path}/`);
    }
  };

  try {
    await refuseSparse(repository);
    await checkOut(repository, commit, '');
    const stored = await storeFiles(store, join(folder, 'files'), written);
    return new Map([...[...removed].map((path) => [path, undefined] as const), ...stored]);
  } catch (error) {
    throw new UserError(`The files of ${commit.slice(0, 12)} cannot be read. ${messageOf(error)}`, { cause: error });
  } finally {
    await removeFolder(folder);
  }
}

/** Keeps git from writing a part of the temporary index into the owner's git data. */
const PLAIN_INDEX = ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];

/** Stores files of any size from `folder`, byte for byte, and returns their entries. */
export async function storeFiles(store: Store, folder: string, paths: RawPath[]): Promise<Files> {
  if (paths.length === 0) return new Map();
  const draft = await mkdtemp(join(store.dir, 'revision-'));
  const env = { GIT_INDEX_FILE: join(draft, 'index'), GIT_WORK_TREE: folder };
  try {
    await store.git(['-C', folder, 'update-index', '--add', '-z', '--stdin'], { env, input: inputOf(paths) });
    return await entriesOf(store, lineOf(await store.git(['write-tree'], { env })));
  } finally {
    await removeFolder(draft);
  }
}

/**
 * Finds the repository that holds a submodule's commit. Returns undefined for a submodule that the owner has not
 * checked out and that still names this commit: it is then absent from both trees, as it is from their folder.
 */
async function submoduleAt(parent: Repository, path: string, commit: string): Promise<Repository | undefined> {
  const root = join(parent.root, path);
  const removedOne = join(parent.gitDir, 'modules', path);
  let found = existsSync(join(root, '.git')) ? await findRepository(root) : undefined;
  if (!found) {
    const staged = await git(['--git-dir', parent.gitDir, 'ls-files', '--stage', '--', path], { cwd: parent.root });
    if (staged.includes(commit)) return undefined;
    if (staged.length === 0 && existsSync(removedOne)) found = { root, gitDir: removedOne, commonDir: removedOne };
  }
  const has = ({ gitDir }: Repository): Promise<unknown> =>
    git(['--git-dir', gitDir, '--work-tree', '.', 'cat-file', '-e', commit], { cwd: gitDir }).catch(() => undefined);
  if (found && (await has(found))) return found;
  throw new UserError(
    `The submodule ${path} lacks the commit ${commit.slice(0, 12)}. ` +
      `Run "git submodule update --init", and fetch that commit in it.`,
  );
}

/** In a sparse checkout, the files that were left out would count as deleted. */
async function refuseSparse({ root }: Repository): Promise<void> {
  const records = fieldsOf(await git(['ls-files', '-z', '-t'], { cwd: root }));
  const absent = records
    .filter((record) => record.startsWith('S '))
    .map((record) => record.slice(2))
    .find((path) => !isAgentPath(path) && !existsSync(join(root, path)));
  if (absent) throw new UserError(`This sparse checkout lacks ${absent}. Run "git sparse-checkout disable" first.`);
}
