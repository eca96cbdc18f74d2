import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { tell } from '../../../hosts/cli/output';
import { UserError } from '../../../lib/user-error';

/**
 * Converts a path or glob that the owner typed into a scope entry. It is read as relative to the repository, which is
 * how Longhaul prints paths, unless it is absolute, begins with `./` or `../`, or exists only in the current folder.
 */
export function scopePath(roots: string[], written: string): string {
  const here = realpathSync(process.cwd());
  const spelt = written.replaceAll('\\', '/');
  const isFromHere =
    spelt.split('/')[0] === '..' || (!roots.includes(here) && !isAbsolute(written) && beginsHere(roots, here, spelt));
  if (!isAbsolute(written) && !isFromHere) return written;
  const inside = roots.map((root) => relative(root, resolve(here, spelt))).find((path) => !/^\.\.([\\/]|$)/.test(path));
  if (inside !== undefined) return inside.replaceAll('\\', '/') || '**';
  // As in .gitignore, a leading slash may mean the repository's root.
  if (isAbsolute(written) && !existsSync(written)) return written;
  throw new UserError(`${written} cannot be part of a scope. Give a folder or a glob inside the repository.`);
}

/** Decides where a path that was typed in a subfolder begins. If it could be either place, tells the owner which. */
function beginsHere(roots: string[], here: string, path: string): boolean {
  const parts = path.split('/');
  const [first = ''] = parts;
  if (first === '.' || first === '') return first === '.';
  const isHere = (start: string): boolean => existsSync(join(here, start));
  const isAtRoot = (start: string): boolean => roots.some((root) => existsSync(join(root, start)));
  if (isHere(first) !== isAtRoot(first)) return isHere(first);
  const glob = parts.findIndex((part) => /[*?{]/.test(part));
  const named = parts.slice(0, glob < 0 ? undefined : glob).join('/');
  const isOnlyHere = isHere(named) && !isAtRoot(named);
  if (isOnlyHere)
    tell(
      `${path} is taken from the current folder, since it exists only there. For the root's, give its absolute path.`,
    );
  else if (isHere(named) || !isAtRoot(named))
    tell(`${path} is taken from the repository's root. For the current folder, write ./${path}.`);
  return isOnlyHere;
}
