import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { UserError } from '../../../lib/user-error';

/**
 * Converts a path or glob that the owner typed into a scope entry. It is read as relative to the repository, which is
 * how Longhaul prints paths, unless it is absolute, begins with `./` or `../`, or exists only in the current folder.
 */
export function scopePath(roots: string[], written: string): string {
  const here = realpathSync(process.cwd());
  const spelt = written.replaceAll('\\', '/');
  const [first = ''] = spelt.split('/');
  const isOnlyHere =
    first !== '' && existsSync(join(here, first)) && !roots.some((root) => existsSync(join(root, first)));
  const isFromHere = first === '..' || (!roots.includes(here) && (first === '.' || isOnlyHere));
  if (!isAbsolute(written) && !isFromHere) return written;
  const inside = roots.map((root) => relative(root, resolve(here, spelt))).find((path) => !/^\.\.([\\/]|$)/.test(path));
  if (inside !== undefined) return inside.replaceAll('\\', '/') || '**';
  // As in .gitignore, a leading slash may mean the repository's root.
  if (isAbsolute(written) && !existsSync(written)) return written;
  throw new UserError(`${written} cannot be part of a scope. Give a folder or a glob inside the repository.`);
}
