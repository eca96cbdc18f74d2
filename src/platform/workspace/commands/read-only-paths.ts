import { lstatSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../files/attempt';
import { contains } from '../files/paths';
import type { ReadOnly } from '../workspace';
import type { Rule } from './sandbox-rules';

/** Tells which work tree paths the sandbox kept one command from changing. Create it when the command starts. */
export class ReadOnlyPaths {
  private readonly rules: (Rule & { identity: string })[];

  /** `rules` must be in the order in which `sandboxRules` returns them. */
  constructor(
    private readonly root: string,
    rules: Rule[],
  ) {
    this.rules = rules
      .filter(({ path }) => contains(root, path))
      .map((rule) => ({ ...rule, identity: identityOf(rule.path) }));
  }

  among(paths: string[]): ReadOnly {
    const found: ReadOnly = { held: [], replaced: [] };
    for (const path of paths) {
      const file = join(this.root, path);
      const rule = this.rules.findLast((each) => contains(each.path, file));
      const stats = lstatOf(file);
      // A file with several hard links is not protected, since another of its names may be in a writable folder.
      if (!rule || rule.access === 'writable' || (stats?.isFile() && stats.nlink > 1)) continue;
      (identityOf(rule.path) === rule.identity ? found.held : found.replaced).push(path);
    }
    return found;
  }
}

function identityOf(path: string): string {
  const stats = lstatOf(path);
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

function lstatOf(path: string): Stats | undefined {
  return attempt(() => lstatSync(path));
}
