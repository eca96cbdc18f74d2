import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import type { Dirent, PathLike, Stats } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf, UserError } from '../../../lib/user-error';
import { attempt } from './attempt';

const REASONS: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EBUSY: 'another program has it locked',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would be larger than the system allows',
  ENAMETOOLONG: 'its name is too long',
  ENOTDIR: 'a file stands where it needs a folder',
  EEXIST: 'a file stands where it needs a folder',
};

export async function readBytes(root: string, path: string, maxBytes: number): Promise<Buffer | undefined> {
  const found = await statOf(root, path);
  if (!found) return undefined;
  requireFile(path, found);
  if (found.size > maxBytes) throw tooLarge(path, found.size, maxBytes);
  return ifPresent(path, () => fs.readFileSync(join(root, path)));
}

export function tooLarge(path: string, size: number, maxBytes: number): UserError {
  return new UserError(`${path} is too large: it has ${size} bytes, and the limit is ${maxBytes}.`);
}

/**
 * Writes a file atomically, so a failure leaves it unchanged. The file keeps its mode and, where allowed, its owner.
 */
export async function writeBytes(root: string, path: string, bytes: Uint8Array): Promise<void> {
  const file = join(root, path);
  const before = await statOf(root, path);
  if (before) requireFile(path, before);
  const draft = join(dirname(file), draftName());
  try {
    if (before) requireWritable(root, path);
    else fs.mkdirSync(dirname(file), { recursive: true });
    writeDraft(draft, bytes, before);
    await replace(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw explained(error, `${path} was not written`);
  }
}

/** Throws if the file is read-only. An atomic write must check this, since a rename would replace the file anyway. */
export function requireWritable(root: string, path: string): void {
  try {
    fs.accessSync(join(root, path), fs.constants.W_OK);
  } catch (error) {
    throw explained(error, `${path} was not written`);
  }
}

/** Returns a name for the temporary file that an atomic write renames into place. */
export function draftName(): string {
  return `.longhaul-${randomBytes(6).toString('hex')}.tmp`;
}

export function isDraft(path: string): boolean {
  return /(^|\/)\.longhaul-[0-9a-f]{12}\.tmp$/.test(path);
}

export async function readEntries(root: string, path: string): Promise<Dirent[]> {
  const entries = await ifPresent(path, () => fs.readdirSync(join(root, path), { withFileTypes: true }));
  return (entries ?? []).sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function statOf(root: string, path: string): Promise<Stats | undefined> {
  return ifPresent(path, () => fs.statSync(join(root, path), { throwIfNoEntry: false }));
}

function writeDraft(draft: string, bytes: Uint8Array, before: Stats | undefined): void {
  const file = fs.openSync(draft, 'wx', before?.mode);
  try {
    fs.writeFileSync(file, bytes);
    if (!before) return;
    // These calls may fail: only root can change a file's owner, and some file systems have no owners or modes.
    attempt(() => fs.fchownSync(file, before.uid, before.gid));
    attempt(() => fs.fchmodSync(file, before.mode));
  } finally {
    fs.closeSync(file);
  }
}

export async function replace(draft: PathLike, file: PathLike): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return fs.renameSync(draft, file);
    } catch (error) {
      if (tries === 6 || !isTransientLock(codeOf(error), process.platform)) throw error;
      await sleep(50 * tries);
    }
  }
}

/** Whether to retry after an error. On Windows, a virus scanner or an indexer briefly locks a file after it changes. */
export function isTransientLock(code: string | undefined, platform: NodeJS.Platform): boolean {
  return platform === 'win32' && (code === 'EPERM' || code === 'EBUSY' || code === 'EACCES');
}

/** Throws unless the path is a regular file. Opening a named pipe, for example, would block forever. */
function requireFile(path: string, found: Stats): void {
  if (found.isDirectory()) throw new UserError(`${path || 'The root'} is a folder. Name a file.`);
  if (!found.isFile()) throw new UserError(`${path} is a pipe, a socket or a device, not a regular file.`);
}

/** Runs a synchronous read (see `attempt` for why), and returns undefined if the path does not exist. */
function ifPresent<T>(path: string, read: () => T): Promise<T | undefined> {
  return Promise.resolve()
    .then(read)
    .catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
      throw explained(error, `${path} cannot be read`);
    });
}

/** Describes a file system error in words for a person or a model. */
export function reasonOf(error: unknown): string {
  return REASONS[codeOf(error) ?? ''] ?? messageOf(error);
}

function explained(error: unknown, what: string): unknown {
  const reason = REASONS[codeOf(error) ?? ''];
  return reason ? new UserError(`${what}: ${reason}.`) : error;
}
