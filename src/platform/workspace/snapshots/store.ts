import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { textOrEmpty } from '../files/attempt';
import { writeBytes } from '../files/bytes';
import { fieldsOf, git } from '../git';
import { repeatedGit } from '../repeated-git';
import type { Repository } from '../repository';
import { type Archive, NO_CONFIGURATION } from './archive';

/** The snapshot store: a private git directory that uses the owner's work tree but never writes their git data. */
export interface Store extends Archive {
  root: string;
  /** Each work tree has an index of its own, so that several can share a store. */
  index: string;
  /** Whether git ignores letter case here, in which case it keeps the spelling of a folder that it already knows. */
  ignoresCase: boolean;
  /** Runs `git status -z` with these arguments. */
  status(args: string[]): Promise<Buffer>;
}

export const LATEST_REFS = 'refs/latest';

/** Overrides every `.gitattributes`, so that files are stored and restored byte for byte. */
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding diff=stored\n';

/** Makes git flush the objects that it writes, such as a mission's starting tree, in one batch per process. */
const DURABILITY = ['core.fsync=loose-object', 'core.fsyncMethod=batch'];

/** The only settings taken from the owner's configuration: those that describe the file system and the ignore rules. */
const OWNER_SETTINGS = String.raw`^core\.(excludesfile|ignorecase|symlinks|precomposeunicode)$`;

export async function openStore({ root }: Repository, snapshotDir: string): Promise<Store> {
  const dir = resolve(snapshotDir);
  await initStore(dir);
  const index = join(dir, `index-${createHash('sha1').update(root).digest('hex').slice(0, 12)}`);
  const owners = await git(['config', '-z', '--get-regexp', OWNER_SETTINGS], { cwd: root, okExitCodes: [1] });
  const settings = [
    ...settingsOf(process.platform),
    ...DURABILITY,
    ...fieldsOf(owners).map((entry) => entry.replace('\n', '=')),
  ];
  const options = settings.flatMap((setting) => ['-c', setting]);
  const env = {
    GIT_DIR: dir,
    GIT_WORK_TREE: root,
    GIT_INDEX_FILE: index,
    ...NO_CONFIGURATION,
  };
  return {
    root,
    dir,
    index,
    ignoresCase: settings.some((setting) => /^core\.ignorecase(=(true|yes|on|1))?$/i.test(setting)),
    git: (args, call) => git([...options, ...args], { ...call, cwd: root, env: { ...env, ...call?.env } }),
    status: (args) => repeatedGit([...options, 'status', '-z', ...args], { cwd: root, env }),
  };
}

export function settingsOf(platform: NodeJS.Platform): string[] {
  const isWindows = platform === 'win32';
  return [
    `core.fileMode=${!isWindows}`,
    `core.protectNTFS=${isWindows}`,
    'core.longPaths=true',
    'core.quotePath=false',
  ];
}

/** Returns the ref of a work tree's latest snapshot of one kind. The next builds on it, so it is never pruned. */
export function latestRef(store: Store, kind: 'plain' | 'overlaid' | 'watched' | 'ignored' | 'versions'): string {
  return `${LATEST_REFS}/${basename(store.index)}-${kind}`;
}

/**
 * Creates the store, or rewrites its fixed files if they are damaged, and returns whether it wrote any. It avoids `git
 * init`, whose templates bring in the owner's hooks and whose defaults vary. Refs are therefore plain files, which can
 * be written without a process or a lock.
 */
export async function initStore(dir: string): Promise<boolean> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  await Promise.all(['objects', 'refs'].map((name) => mkdir(join(dir, name), { recursive: true })));
  const textOf = (path: string): string => textOrEmpty(join(dir, path));
  const files = {
    config: '[core]\n\trepositoryformatversion = 0\n[gc]\n\tauto = 0\n\tpackRefs = false\n',
    'info/attributes': ATTRIBUTES,
    '.gitignore': '*\n',
    HEAD: /^ref: refs\/[\w/-]+\n$/.exec(textOf('HEAD'))?.[0] ?? 'ref: refs/heads/none\n',
  };
  const wrong = Object.entries(files).filter(([path, text]) => textOf(path) !== text);
  for (const [path, text] of wrong) await writeBytes(dir, path, Buffer.from(text));
  return wrong.length > 0;
}
