import type { MissionStore } from '../../../platform/store/layout';
import { runningStore } from '../../../hosts/client/running-mission';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';

/** A mission that may be at work, and the folder that it works in. */
export interface Runner {
  root: string;
  store: MissionStore;
}

/** The followed mission and any other that runs in an open folder: the owner's work is to be safe from them all. */
export async function runnersIn({ view, repositories }: MissionFollower): Promise<Runner[]> {
  const runners = view && !view.mission.proof ? [{ root: view.workRoot, store: view.store }] : [];
  for (const repository of await repositories.list()) {
    const store = await runningStore(repository);
    if (store && !runners.some((runner) => runner.store.lock === store.lock))
      runners.push({ root: repository.root, store });
  }
  return runners;
}
