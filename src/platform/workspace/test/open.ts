import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch';
import { UserError } from '../../../lib/user-error';
import { openWorkspace } from '../local-workspace';
import { findRepository } from '../repository';
import type { Command } from '../workspace';

export const KEY = 'sk-dummy-0123456789abcdef';

// Each repository whose commands run in the sandbox gets a home folder there.
process.env.XDG_DATA_HOME = scratchFolder();

export type Files = Record<string, unknown>;

/** A workspace on a new repository with no commits, which takes one git process to make. */
export function fresh(files: Files = {}) {
  const root = scratchFolder(files);
  execFileSync('git', ['init', '-q', root]);
  return opened({ root, gitDir: join(root, '.git'), commonDir: join(root, '.git') });
}

export async function open(folder: string) {
  const repository = await findRepository(folder);
  assert.ok(repository);
  return opened(repository);
}

export function opened(repository: { root: string; gitDir: string; commonDir: string }, quotaBytes?: number) {
  const snapshotDir = join(repository.commonDir, 'longhaul/snapshots');
  const workspace = openWorkspace(repository, { snapshotDir, secrets: [KEY, 'none'], quotaBytes });
  return {
    ...workspace,
    root: repository.root,
    repository,
    snapshotDir,
    bytes: (path: string) => readFileSync(join(repository.root, path)),
    sh: (command: string, options: Partial<Command> = {}) =>
      workspace.run({ command, timeoutSeconds: 30, ...options }, new AbortController().signal),
  };
}

export function refuses(action: Promise<unknown>, message: RegExp) {
  return assert.rejects(action, (error) => {
    assert.ok(error instanceof UserError, String(error));
    assert.match(error.message, message);
    return true;
  });
}

export async function withEnvironment<T>(variables: Record<string, string>, action: () => Promise<T>) {
  const before = Object.keys(variables).map((name) => [name, process.env[name]] as const);
  Object.assign(process.env, variables);
  try {
    return await action();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

/** A zombie has ended, though its id still answers to signals. */
export function isAlive(pid: number | string) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid).trim()], { encoding: 'utf8' }).includes('Z');
  } catch {
    return false;
  }
}
