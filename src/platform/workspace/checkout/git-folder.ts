import { existsSync } from 'node:fs';
import { copyFile, mkdir, stat, utimes, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { BASE_REF, type Snapshot } from '../../../core/snapshot';
import { lineOf } from '../branches/linked-worktree';
import { git } from '../git';
import { headOf } from '../head';
import type { Repository } from '../repository';
import { environmentOf } from '../snapshots/archive';
import { historyOf, type Layout } from './confine';

/** What the checkout's own repository takes from the owner's. */
export interface History {
  branch: string;
  /** The branches and tags, as the text of a `packed-refs` file. */
  refs: string;
  head?: { commit: string; tree: Snapshot; time: string };
}

export async function readHistory(repository: Repository): Promise<History> {
  const ask = async (...args: string[]): Promise<string> =>
    lineOf(await git(args, { cwd: repository.root, okExitCodes: [128] }));
  const [head, refs] = await Promise.all([
    ask('rev-list', '-1', '--format=%T %ct', 'HEAD', '--'),
    ask('for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes', 'refs/tags'),
  ]);
  const branch = (await headOf(repository)).branch ?? '';
  // Snapshots have SHA-1 ids, so they cannot be joined to the history of a SHA-256 repository.
  const [, commit, tree, time] = /^commit (\w{40})\n(\w+) (\d+)$/.exec(head) ?? [];
  return commit && tree && time
    ? { branch, refs: refs && `${refs}\n`, head: { commit, tree, time } }
    : { branch, refs: '' };
}

/**
 * Gives the checkout a new `.git`, for builds and tests that call git. Its HEAD is a commit of exactly `tree`, on top
 * of the owner's HEAD. It has none of the owner's configuration, hooks or remotes. `BASE_REF` is a commit of `base`.
 * Commands can write it, so Longhaul never runs git with it after they have.
 */
export async function writeGitFolder(
  layout: Layout,
  history: History,
  { tree, base }: { tree: Snapshot; base?: Snapshot },
  index: string,
): Promise<void> {
  const { repository, folders } = layout;
  const dir = join(folders.files, '.git');
  const write = (path: string, text: string): Promise<void> => writeFile(join(dir, path), text);
  for (const folder of ['objects/info', 'objects/pack', 'refs/heads', 'refs/tags', 'hooks', 'info']) {
    await mkdir(join(dir, folder), { recursive: true });
  }
  await write(
    'config',
    `[core]\n\trepositoryformatversion = 0\n\tfilemode = ${process.platform !== 'win32'}\n[gc]\n\tauto = 0\n`,
  );
  // The files are already as git would check them out, so converting them again would make them look modified.
  await write('info/attributes', '* -text -eol -filter -ident -working-tree-encoding\n');
  await write('HEAD', 'ref: refs/heads/main\n');
  const shallow = join(repository.commonDir, 'shallow');
  if (history.head && existsSync(shallow)) await copyFile(shallow, join(dir, 'shallow'));

  const commitOf = async (files: Snapshot, subject: string): Promise<string> =>
    history.head?.tree === files ? history.head.commit : commitTree(layout, history, files, subject);
  const commit = await commitOf(tree, 'The files under test');
  const baseCommit = base === tree ? commit : base && (await commitOf(base, 'The files before the change'));
  if (baseCommit) {
    await mkdir(join(dir, 'refs', dirname(BASE_REF)));
    await write(`refs/${BASE_REF}`, `${baseCommit}\n`);
  }
  const ref = `refs/heads/${history.branch}`;
  const others = history.refs.split(/(?<=\n)/).filter((line) => !line.endsWith(` ${ref}\n`));
  // Git needs no header there, but .NET's build refuses a file without one.
  await write('packed-refs', '# pack-refs with: \n' + others.join('') + (history.branch && `${commit} ${ref}\n`));
  await write('HEAD', history.branch ? `ref: ${ref}\n` : `${commit}\n`);
  if (history.head) await write('objects/info/alternates', `${historyOf(layout)}\n`);
  // Git uses the index's time to tell which files may have changed in the second in which it was written.
  const { atime, mtime } = await stat(index);
  await copyFile(index, join(dir, 'index'));
  await utimes(join(dir, 'index'), atime, mtime);
}

/**
 * Commits the tree, and copies the objects that the owner's HEAD lacks. The snapshot store itself is not shared, since
 * it may hold backups of secret files.
 */
async function commitTree(
  { repository, folders, snapshotDir }: Layout,
  { head }: History,
  tree: Snapshot,
  subject: string,
): Promise<string> {
  const dir = join(folders.files, '.git');
  const sources = [snapshotDir, ...(head ? [repository.commonDir] : [])].map((each) =>
    JSON.stringify(join(each, 'objects')),
  );
  const env = { ...environmentOf(dir), GIT_ALTERNATE_OBJECT_DIRECTORIES: sources.join(delimiter) };
  const run = async (args: string[], input: string): Promise<string> =>
    lineOf(await git(args, { cwd: dir, env, input }));
  const identity = `Longhaul <> ${head?.time ?? 1_000_000_000} +0000`;
  const parent = head ? `parent ${head.commit}\n` : '';
  const text = `tree ${tree}\n${parent}author ${identity}\ncommitter ${identity}\n\n${subject}\n`;
  const commit = await run(['hash-object', '-w', '-t', 'commit', '--stdin'], text);
  const pack = ['pack-objects', '-q', '--revs', '--window=0', '--compression=1', join(dir, 'objects/pack/pack')];
  await run(pack, `${commit}\n${head ? `^${head.commit}\n` : ''}`);
  return commit;
}
