import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { type Fence, fenceOf, isPattern, normalGlob, unescapedGlob } from '../../../core/scope';
import { contains, lineage } from '../files/paths';

/** Each mount makes the next one slower, and bubblewrap takes only so many arguments. */
export const MAX_MATCHES = 300;

/**
 * What a fence closes in the work tree, and what its grants open again below that, as absolute paths. `known` are
 * the paths against which patterns are matched.
 */
export function fenceRules(root: string, fence: Fence, known: string[]): { closed: string[]; opened: string[] } {
  const accessOf = fenceOf(fence);
  const isForbidden = (path: string): boolean => accessOf(path) === 'forbidden';
  const banned = outermost(fence.forbid, fence, known).filter((path) => path === '' || isForbidden(path));
  const isBanned = (path: string): boolean => banned.some((folder) => contains(join(root, folder), join(root, path)));
  const granted = outermost(fence.grants ?? [], fence, known).filter((path) => accessOf(path) === 'allowed');

  const opened = new Set<string>();
  const neighbours = new Set<string>();
  for (const path of granted) {
    // Making, deleting or replacing a file takes its folder, so that is opened and the other entries are closed.
    const folder = lineage(path).findLast((part) => isRealFolder(root, part)) ?? '';
    if (!isBanned(folder) || opened.has(folder)) continue;
    const others = readdirSync(join(root, folder))
      .map((name) => (folder ? `${folder}/${name}` : name))
      .filter(isForbidden);
    if (neighbours.size + others.length <= MAX_MATCHES) {
      opened.add(folder);
      for (const other of others) neighbours.add(other);
    } else if (isReal(root, path)) opened.add(path);
  }
  const absolute = (paths: string[]): string[] =>
    paths.map((path) => join(root, path)).filter((path) => contains(root, path));
  return {
    closed: absolute([...banned, ...neighbours].filter((path) => !opened.has(path))),
    opened: absolute([...opened]),
  };
}

/** Whether a path is, or lies below, one that a pattern among these globs matches. */
export function patternsOf(globs: string[], { ignoresCase, literal }: Fence): (path: string) => boolean {
  const forbid = globs.map(normalGlob).filter(isPattern);
  const accessOf = fenceOf({ allow: [], forbid, ignoresCase, literal });
  return (path) => forbid.length > 0 && accessOf(path) === 'forbidden';
}

/** The globs as they are written, which need not exist, and the outermost known paths that they match. */
function outermost(written: string[], fence: Fence, known: string[]): string[] {
  const globs = written.map(normalGlob);
  if (globs.includes('**')) return [''];
  const matches = patternsOf(globs, fence);
  const matched = new Set(known.filter(matches).map((path) => lineage(path).find(matches) ?? path));
  return [...globs.map(unescapedGlob), ...[...matched].slice(0, MAX_MATCHES)];
}

function isRealFolder(root: string, path: string): boolean {
  return isReal(root, path) && lstatSync(join(root, path)).isDirectory();
}

/** A grant must not open the place to which a link leads. */
function isReal(root: string, path: string): boolean {
  const file = join(root, path);
  return existsSync(file) && contains(root, file) && realpathSync(file) === file;
}
