import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { type Fence, fenceOf, isPattern, normalGlob, unescapedGlob } from '../../../core/scope';
import { contains, lineage } from '../files/paths';

/** Limits the paths that get a mount. Each mount slows the next, and bubblewrap limits its number of arguments. */
export const MAX_MATCHES = 300;

/**
 * Turns a fence into absolute paths: `closed` are read-only, and `opened` are granted exceptions inside those. Glob
 * patterns are matched against the `known` paths.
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
    // Creating, deleting or replacing a file needs a writable folder, so open the folder and close its other entries.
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

/** Returns a test for whether a path, or a folder above it, matches one of the wildcard patterns among `globs`. */
export function patternsOf(globs: string[], { ignoresCase, literal }: Fence): (path: string) => boolean {
  const forbid = globs.map(normalGlob).filter(isPattern);
  const accessOf = fenceOf({ allow: [], forbid, ignoresCase, literal });
  return (path) => forbid.length > 0 && accessOf(path) === 'forbidden';
}

/** Returns each glob taken as a literal path, which need not exist, plus the outermost known paths that match one. */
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

/** Whether a path exists and passes through no symbolic link. A grant must not open the target of a link. */
function isReal(root: string, path: string): boolean {
  const file = join(root, path);
  return existsSync(file) && contains(root, file) && realpathSync(file) === file;
}
