import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type MissionStore, missionStore, treeLockOf } from '../../platform/store/layout';
import { claimsOf, Holder, HOLDER_FILE, liveHolder, runnerPid } from '../../platform/store/lock-holder';
import type { Repository } from '../../platform/workspace/repository';

const WIND_DOWN_MS = 20_000;

/** Returns the mission whose runner holds this work tree's lock. It need not be the newest mission. */
export async function runningMission(repository: Repository): Promise<{ id: string; pid: number } | undefined> {
  const holder = await liveHolder(treeLockOf(repository));
  return holder && { id: holder.mission, pid: holder.pid };
}

export async function runningStore(repository: Repository): Promise<MissionStore | undefined> {
  const running = await runningMission(repository);
  return running && missionStore(repository.commonDir, running.id);
}

/**
 * Whether the runner that has just exited was killed. An orderly exit, as on SIGTERM or a closed terminal, removes the
 * runner's socket. Windows uses a pipe, which leaves no trace, so there every exit counts as a crash.
 */
export function hasCrashed({ lock }: MissionStore): boolean {
  try {
    const claim = join(lock, String(claimsOf(lock).at(-1)), HOLDER_FILE);
    const { kind, socket } = Holder.parse(JSON.parse(readFileSync(claim, 'utf8')));
    return kind === 'runner' && (process.platform === 'win32' || existsSync(dirname(socket)));
  } catch {
    return false;
  }
}

export async function hasRunner(store: MissionStore): Promise<boolean> {
  return (await runnerPid(store.lock)) !== null;
}

/** Waits a while for the runner of a mission that has halted or finished to exit. */
export async function runnerGone(store: MissionStore): Promise<void> {
  const deadline = Date.now() + WIND_DOWN_MS;
  while (Date.now() < deadline && (await hasRunner(store))) await sleep(100);
}
