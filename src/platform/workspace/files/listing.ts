import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { nameOf } from '../../../lib/paths';
import { fieldsOf, git } from '../git';
import { isAgentPath } from './paths';
import { lstatOf, rawOf } from './raw-paths';

type NameTest = (name: string) => boolean;

/**
 * Lists the files on disk that git does not ignore, including those in submodules and nested repositories. It takes less
 * than half the time if `hasName` picks a few of them.
 */
export async function listFiles(root: string, hasName?: NameTest): Promise<string[]> {
  return (await filesOf(root, hasName)).filter((path) => !isAgentPath(path)).sort();
}

export async function isTracked(root: string, path: string): Promise<boolean> {
  return (await git(['ls-files', '-z', '--cached', '--', path], { cwd: root })).length > 0;
}

/** Files that the owner has committed or staged although an ignore rule matches them. */
export async function trackedButIgnored(root: string, encoding: BufferEncoding = 'utf8'): Promise<string[]> {
  const output = await git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], { cwd: root });
  return fieldsOf(output, encoding).filter((path) => !isAgentPath(path));
}

/** Whether git ignores this path, or a folder above it. */
export async function isIgnored(root: string, path: string): Promise<boolean> {
  if (path === '') return false;
  const options = { cwd: root, env: { GIT_LITERAL_PATHSPECS: '0' }, okExitCodes: [1, 128] };
  return (await git(['check-ignore', '--no-index', '--', `./${path}`], options)).length > 0;
}

/** Lists the untracked files and folders below `path` that git ignores, without looking inside such a folder. */
export async function ignoredBelow(root: string, path: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', '--', path || '.'];
  const listed = fieldsOf(await git(args, { cwd: root })).filter((each) => !isAgentPath(each));
  // Git also lists a folder that merely has nothing but ignored content, and then lists that content too.
  return listed.filter((each, index) => !(each.endsWith('/') && listed[index + 1]?.startsWith(each)));
}

async function filesOf(root: string, hasName?: NameTest): Promise<string[]> {
  const list = async (...options: string[]): Promise<string[]> =>
    fieldsOf(await git(['ls-files', '-z', ...options], { cwd: root }));
  const listing = list('-t', '--stage', '--cached', '--others', '--exclude-standard').then((records) =>
    sortOut(root, records, hasName),
  );
  // Git looks at each file to find the deleted ones, which takes as long as the rest, so the two run side by side.
  const [{ files, nested }, deleted] = await Promise.all([
    listing,
    hasName ? listing.then(({ files }) => [...files].filter((path) => !lstatOf(root, rawOf(path)))) : list('--deleted'),
  ]);
  for (const path of deleted) files.delete(path);
  for (const folder of nested) {
    if (!existsSync(join(root, folder, '.git'))) continue;
    // If git cannot read a nested repository, the other files are still listed.
    for (const path of await filesOf(join(root, folder), hasName).catch(() => [])) files.add(`${folder}/${path}`);
  }
  return [...files];
}

/** Tells files from nested repositories, in the records of `ls-files -t --stage`. */
function sortOut(root: string, records: string[], hasName?: NameTest): { files: Set<string>; nested: Set<string> } {
  const files = new Set<string>();
  const nested = new Set<string>();
  for (const record of records) {
    const isTracked = !record.startsWith('?');
    const path = record.slice(isTracked ? record.indexOf('\t') + 1 : 2);
    if ((isTracked && record.startsWith('160000', 2)) || path.endsWith('/')) nested.add(path.replace(/\/$/, ''));
    else if (hasName && !hasName(nameOf(path))) continue;
    else if (!record.startsWith('S') || existsSync(join(root, path))) files.add(path);
  }
  return { files, nested };
}
