import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../../lib/user-error';
import { LockSocket } from '../../store/lock';
import { removeFolder } from '../branches/linked-worktree';
import { projectFolderOf, realPathOf } from '../branches/worktree';
import { contains } from '../files/paths';
import type { Repository } from '../repository';
import { recordUse, slotsByPreference, slotsOf } from './slots';

const DAY_MS = 86_400_000;
/** A checkout is removed when it has not been used for this long, or when this many others were used after it. */
const KEPT_DAYS = 14;
const KEPT_CHECKOUTS = 12;

const WHO = { kind: 'command', mission: '' } as const;
const STORE_PREFIX = 'store-';

/** Where one checkout and its records are. Commands can write only `files`, `scratch` and `home`. */
export interface CheckoutFolders {
  /** The folder that holds the checkouts of all repositories. */
  all: string;
  files: string;
  scratch: string;
  /** The sandboxed commands' home folder. */
  home: string;
  /** Longhaul's own records of the checkout. */
  records: string;
  /** The `records` of each of the repository's checkouts. */
  allRecords: string[];
  /** Where the sandbox shows the owner's git objects. */
  history: string;
}

/** Takes a free one of the repository's checkouts, waiting if there is none, and holds it until `release` is called. */
export async function lockFolders(
  repository: Repository,
  { snapshotDir, signal, onWait }: { snapshotDir: string; signal?: AbortSignal; onWait?: (pid: number) => void },
): Promise<CheckoutFolders & { release: () => void }> {
  const home = await homeOf(repository);
  const socket = await LockSocket.open(home);
  const claimAny = async (): Promise<string> => {
    for (let isFirst = true; ; isFirst = false) {
      let pid = 0;
      for (const slot of slotsByPreference(home, snapshotDir)) {
        const holder = await socket.claim(join(slot, 'lock'), WHO);
        if (!holder) return slot;
        pid ||= holder.pid;
      }
      if (isFirst) onWait?.(pid);
      await sleep(200, undefined, { signal });
    }
  };
  try {
    const slot = await claimAny();
    const inside = (name: string): string => join(slot, 'checkout', name);
    const folders = {
      files: inside('files'),
      scratch: inside('scratch'),
      home: inside('home'),
      records: inside('records'),
      history: inside('history'),
    };
    for (const folder of Object.values(folders)) await mkdir(folder, { recursive: true, mode: 0o700 });
    await recordUse(slot, snapshotDir);
    await utimes(inside(''), new Date(), new Date());
    await removeOldCheckouts(dirname(home));
    const allRecords = slotsOf(home).map((each) => join(each, 'checkout/records'));
    return { ...folders, allRecords, all: dirname(home), release: () => socket.close() };
  } catch (error) {
    socket.close();
    throw error;
  }
}

/** Makes an empty folder for a snapshot store. It is not among the temporary files, which commands can write. */
export async function makeTemporaryStore(repository: Repository): Promise<string> {
  const all = dirname(await homeOf(repository));
  // A process that was killed could not remove its store.
  for (const name of readdirSync(all).filter((each) => /^store-\w{6}$/.test(each))) {
    if (ageOf(join(all, name)) > 2 * DAY_MS) await removeFolder(join(all, name)).catch(() => undefined);
  }
  return mkdtemp(join(all, STORE_PREFIX));
}

async function homeOf(repository: Repository): Promise<string> {
  const home = await realPathOf(projectFolderOf(repository, 'checkouts'));
  const advice = 'Set XDG_DATA_HOME to a folder that you can write, outside the repository.';
  if (contains(repository.root, home))
    throw new UserError(`The checkout ${home} would lie inside the repository. ${advice}`);
  await mkdir(home, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new UserError(`The checkout ${home} could not be made: ${messageOf(error)}. ${advice}`);
  });
  return home;
}

/**
 * Removes unused checkouts, each under its lock. The small lock folder stays, since another proof may be waiting on it.
 */
async function removeOldCheckouts(all: string): Promise<void> {
  const old = readdirSync(all)
    .flatMap((name) => slotsOf(join(all, name)))
    .map((slot) => join(slot, 'checkout'))
    .filter((folder) => existsSync(folder))
    .map((folder) => ({ folder, age: ageOf(folder) }))
    .sort((a, b) => a.age - b.age)
    .filter(({ age }, rank) => rank >= KEPT_CHECKOUTS || age > KEPT_DAYS * DAY_MS);
  for (const { folder } of old) {
    const socket = await LockSocket.open(dirname(folder));
    try {
      if (await socket.claim(join(dirname(folder), 'lock'), WHO)) continue;
      // The records go first, so that a removal that is interrupted leaves nothing that is trusted.
      await removeFolder(join(folder, 'records'));
      await removeFolder(folder);
    } catch {
      // Another repository's checkout must not stop this proof. The next one tries again.
    } finally {
      socket.close();
    }
  }
}

function ageOf(folder: string): number {
  return Date.now() - (statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
}
