import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Scope } from '../../domain/plan';
import { Refusal } from '../../domain/refusal';
import { contains } from '../files/paths';
import type { Repository } from '../repository';
import { forbiddenPaths } from './forbidden-paths';
import { findProgram, thisMachine, type Machine } from './shells';
import { writableFolders } from './writable-folders';

type Sandbox = { name: string } | { missing: string };

interface Mount {
  path: string;
  access: 'writable' | 'read-only' | 'hidden';
}

/** What root needs to unpack archives and run servers. Without CAP_SYS_ADMIN it cannot undo a mount. */
const ROOT_CAPABILITIES = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'KILL', 'SETUID', 'SETGID', 'NET_BIND_SERVICE'];

export async function findSandbox(machine: Machine = thisMachine()): Promise<Sandbox> {
  if (machine.platform !== 'linux') return { missing: 'Commands can be sandboxed only on Linux.' };
  const program = findProgram('bwrap', machine);
  if (!program) return { missing: 'bubblewrap is not installed. Install the package "bubblewrap".' };
  return new Promise((resolve) => {
    execFile(program, [...isolation(), '/bin/sh', '-c', ':'], { env: {}, timeout: 20_000 }, (error, _, stderr) => {
      if (!error) resolve({ name: 'bubblewrap' });
      else resolve({ missing: `bubblewrap cannot start here: ${stderr.trim() || error.message}` });
    });
  });
}

/** The program and arguments that run what follows them inside the sandbox. */
export async function confinement(
  sandbox: Sandbox,
  { repository, snapshotDir, scope }: { repository: Repository; snapshotDir: string; scope: Scope },
): Promise<string[]> {
  if ('missing' in sandbox) throw new Refusal(`The command cannot be confined. ${sandbox.missing}`);
  const { root, gitDir, commonDir } = repository;
  const reserved = [gitDir, commonDir, join(root, '.git'), join(root, '.agent')];
  const records = join(commonDir, 'longhaul');
  const mounts = [
    ...(await existing('writable', [...(await writableFolders(thisMachine())), root])),
    ...(await existing('read-only', [...reserved, ...(await forbiddenPaths(root, scope))])),
    ...(await existing('hidden', contains(records, snapshotDir) ? [records] : [records, snapshotDir])),
  ];
  const program = findProgram('bwrap', thisMachine()) ?? 'bwrap';
  return [program, ...isolation(), ...mountArguments(mounts), '--chdir', root, '--'];
}

function isolation(): string[] {
  const kept = process.getuid?.() === 0 ? ROOT_CAPABILITIES.flatMap((name) => ['--cap-add', `CAP_${name}`]) : [];
  return [
    ...['--unshare-pid', '--die-with-parent', '--cap-drop', 'ALL', ...kept],
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
  ];
}

/** A later mount covers an earlier one, so the deepest rule for a path is the one that holds. */
function mountArguments(mounts: Mount[]): string[] {
  const ordered = mounts.toSorted((a, b) => a.path.length - b.path.length);
  return [
    ...pinnedFolders(mounts).flatMap((path) => ['--ro-bind-try', path, path]),
    ...ordered.flatMap(({ path, access }) => {
      if (access === 'hidden') return ['--tmpfs', path];
      return [access === 'writable' ? '--bind-try' : '--ro-bind-try', path, path];
    }),
    ...ordered.flatMap(({ path, access }) => (access === 'hidden' ? ['--remount-ro', path] : [])),
  ];
}

/**
 * Renaming a folder would carry a protected path away and free its name, but a mount point cannot be renamed.
 * That holds for one that the writable mounts cover again, and so files still move freely between such folders.
 */
function pinnedFolders(mounts: Mount[]): string[] {
  const writable = mounts.filter(({ access }) => access === 'writable').map(({ path }) => path);
  const pinned = new Set<string>();
  for (const { path } of mounts.filter(({ access }) => access !== 'writable')) {
    for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
      if (writable.some((area) => area !== folder && contains(area, folder))) pinned.add(folder);
    }
  }
  return [...pinned].sort();
}

/** Only what exists can be mounted, and only by its real path. */
async function existing(access: Mount['access'], paths: string[]): Promise<Mount[]> {
  const real = await Promise.all(paths.filter(existsSync).map((path) => realpath(path).catch(() => undefined)));
  return [...new Set(real)].flatMap((path) => (path ? [{ path, access }] : []));
}
