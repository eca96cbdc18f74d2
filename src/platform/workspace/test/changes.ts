import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch';
import type { Watch } from '../workspace';
import { type fresh, withEnvironment } from './open';

type Opened = ReturnType<typeof fresh>;
const LETTERS = { added: '+', modified: '~', deleted: '-' };

export async function changesBy(workspace: Opened, command: string, watch?: Watch) {
  const before = await workspace.snapshot(watch);
  execFileSync('sh', ['-ec', command], { cwd: workspace.root });
  const after = await workspace.snapshot(watch);
  const changes = await workspace.changes(before, after);
  return {
    before,
    after,
    paths: changes.map(({ path }) => path),
    summary: changes.map(({ path, kind }) => LETTERS[kind] + path).join(' '),
  };
}

/** Takes these paths from what they are now back to a snapshot. */
export async function restoreTo(workspace: Opened, to: string, paths: string[], watch?: Watch) {
  await workspace.restore({ from: await workspace.snapshot(watch), to, paths });
}

/** Every file below a folder, with its mode and its bytes or target. */
export function picture(folder: string, skip = /^\.git(\/|$)/) {
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => !skip.test(path))
    .sort()
    .map((path) => {
      const file = join(folder, path);
      const found = fs.lstatSync(file);
      const content = found.isFile() ? fs.readFileSync(file, 'hex') : found.isSymbolicLink() && fs.readlinkSync(file);
      return [path, found.mode, content];
    });
}

/** Runs an action with a `git` on the PATH that first runs some shell code. */
export function withGitShim<T>(code: string, action: () => Promise<T>) {
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const folder = scratchFolder();
  fs.writeFileSync(join(folder, 'git'), `#!/bin/sh\n${code}\nexec "${real}" "$@"\n`, { mode: 0o755 });
  return withEnvironment({ PATH: `${folder}:${process.env.PATH}` }, action);
}
