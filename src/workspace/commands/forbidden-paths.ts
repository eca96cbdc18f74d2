import { join } from 'node:path';
import type { Scope } from '../../domain/plan';
import { fenceOf, normalGlob } from '../../domain/scope';
import { listFiles, listIgnored } from '../files/listing';
import { contains, lineage } from '../files/paths';

/** Each mount makes the next one slower, and bubblewrap takes only so many arguments. */
const MAX_GLOB_MATCHES = 300;

/** The outermost files and folders that the scope forbids, as absolute paths. They need not all exist. */
export async function forbiddenPaths(root: string, scope: Scope): Promise<string[]> {
  const globs = scope.forbid.map(normalGlob);
  if (globs.includes('**')) return [root];
  const patterns = globs.filter((glob) => /[*?[{(]/.test(glob));
  const matched = patterns.length > 0 ? await outermostMatches(root, patterns) : [];
  return [...globs, ...matched].map((path) => join(root, path)).filter((path) => contains(root, path));
}

async function outermostMatches(root: string, patterns: string[]): Promise<string[]> {
  const standingOf = fenceOf({ allow: [], forbid: patterns });
  const isForbidden = (path: string): boolean => standingOf(path) === 'forbidden';
  const paths = (await Promise.all([listFiles(root), listIgnored(root)])).flat();
  const outermost = paths.filter(isForbidden).map((path) => lineage(path).find(isForbidden) ?? path);
  return [...new Set(outermost)].slice(0, MAX_GLOB_MATCHES);
}
