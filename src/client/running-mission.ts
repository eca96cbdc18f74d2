import { join } from 'node:path';
import { type MissionStore, missionStore, storeFolder } from '../store/layout';
import { liveHolder, runnerPid } from '../store/lock-holder';
import type { Repository } from '../workspace/repository';

/** The mission whose runner has this work tree now. It need not be the newest. */
export async function runningMission(repository: Repository): Promise<{ id: string; pid: number } | undefined> {
  const holder = await liveHolder(join(storeFolder(repository.gitDir), 'tree-lock'));
  return holder && { id: holder.mission, pid: holder.pid };
}

export async function runningStore(repository: Repository): Promise<MissionStore | undefined> {
  const running = await runningMission(repository);
  return running && missionStore(repository.commonDir, running.id);
}

export async function hasRunner(store: MissionStore): Promise<boolean> {
  return (await runnerPid(store.lock)) !== null;
}
