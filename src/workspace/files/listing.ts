import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf, git } from '../git';
import { isAgentPath } from './paths';
import { rawOf, readableOf } from './raw-paths';
import { isGenerated, walk } from './walk';

/** The files on disk that git does not ignore, with those of submodules and nested repositories. */
export async function listFiles(root: string): Promise<string[]> {
  return (await filesOf(root)).files.filter((path) => !isAgentPath(path)).sort();
}

/** Files that the owner has committed or staged although an ignore rule matches them. */
export async function trackedButIgnored(root: string, encoding: BufferEncoding = 'utf8'): Promise<string[]> {
  const output = await git(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], { cwd: root });
  return fieldsOf(output, encoding).filter((path) => !isAgentPath(path));
}

/** What a work tree holds, as far as that is cheap to know. */
export interface Survey {
  /** With ignored files, and ignored folders. What those hold is left out when they are huge or generated. */
  paths: string[];
  /** The folders of submodules and nested repositories. */
  repositories: string[];
}

export async function survey(root: string): Promise<Survey> {
  const [{ files, repositories }, ignored] = await Promise.all([filesOf(root), listIgnored(root)]);
  const nested = await Promise.all(
    repositories.map(async (folder) =>
      (await listIgnored(join(root, folder)).catch(() => [])).map((path) => `${folder}/${path}`),
    ),
  );
  const below = (path: string): string[] => (isGenerated(path) ? [] : (walk(root, rawOf(path)) ?? []).map(readableOf));
  const outermost = [...ignored, ...nested.flat()];
  return { paths: [...new Set([...files, ...outermost, ...outermost.flatMap(below)])], repositories };
}

/** Ignored files and folders, without what those folders hold. */
async function listIgnored(root: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  return fieldsOf(await git(args, { cwd: root })).map((path) => path.replace(/\/$/, ''));
}

async function filesOf(root: string): Promise<{ files: string[]; repositories: string[] }> {
  const args = ['ls-files', '-z', '-t', '--stage', '--cached', '--deleted', '--others', '--exclude-standard'];
  const files = new Set<string>();
  const nested = new Set<string>();
  for (const record of fieldsOf(await git(args, { cwd: root }))) {
    const [, tag, mode, path = ''] = /^(.) (?:(\d{6}) \w+ \d\t)?(.*)$/s.exec(record) ?? [];
    const isLeftOut = tag === 'S' && !existsSync(join(root, path));
    if (mode === '160000' || path.endsWith('/')) nested.add(path.replace(/\/$/, ''));
    else if (tag === 'R' || isLeftOut) files.delete(path);
    else files.add(path);
  }
  const repositories: string[] = [];
  for (const folder of nested) {
    if (!existsSync(join(root, folder, '.git'))) continue;
    // A nested repository that git refuses is no reason to list nothing at all.
    const inner = await filesOf(join(root, folder)).catch(() => ({ files: [], repositories: [] }));
    for (const path of inner.files) files.add(`${folder}/${path}`);
    repositories.push(folder, ...inner.repositories.map((path) => `${folder}/${path}`));
  }
  return { files: [...files], repositories };
}
