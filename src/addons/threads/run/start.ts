import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkPlace } from '../../../core/events';
import type { Options } from '../../../core/options';
import type { Plan } from '../../../core/plan';
import type { WorkspaceProvider } from '../../../engine/workspace-provider/provider';
import { UserError } from '../../../lib/user-error';
import { missionStore, routedSuffix, storeFolder } from '../../../platform/store/layout';
import { LockSocket } from '../../../platform/store/lock';
import { newMissionId } from '../../../platform/store/mission-id';
import type { Repository } from '../../../platform/workspace/repository';
import { arrivalOf } from '../model/arrival';
import type { Origin } from '../schema/events';
import { DEFAULT_REOPENINGS, type Route } from '../schema/route';
import { storeFullText } from './arrivals';

/** How long to wait for the start lock. Its holder may have to fetch and check out a large repository. */
const LOCK_WAIT_MS = 15 * 60_000;

/**
 * Runs `start` under a lock if it needs a worktree, so that git adds one at a time, and so that two starts with the
 * same router key cannot both create a mission.
 */
export async function withStartLock<Result>(
  { commonDir }: Repository,
  { route, worktree }: { route?: Route; worktree?: boolean },
  start: () => Promise<Result>,
): Promise<Result> {
  if (!route && !worktree) return start();
  const lockSocket = await LockSocket.open(storeFolder(commonDir));
  const deadline = Date.now() + LOCK_WAIT_MS;
  try {
    for (;;) {
      const holder = await lockSocket.claim(join(storeFolder(commonDir), 'start-lock'), {
        kind: 'command',
        mission: '',
      });
      if (!holder) return await start();
      if (Date.now() > deadline) throw new UserError(`Process ${holder.pid} has been starting a mission for too long.`);
      await sleep(20);
    }
  } finally {
    lockSocket.close();
  }
}

/**
 * Creates a routed mission's folder, branch and worktree, ahead of its journal. Anything left by a crashed start with
 * the same key is recreated.
 */
export async function prepareRouted(
  repository: Repository,
  provider: WorkspaceProvider,
  route: Route,
  { plan, options: { copy }, now }: { plan: Plan; options: Options; now: number },
): Promise<{ id: string; place: WorkPlace; origin: Origin }> {
  const { key, thread, remote, isAhead = false, maxReopenings = DEFAULT_REOPENINGS } = route;
  const id = reservedId(repository, key) ?? `${newMissionId(repository, plan.goal.title, now)}${routedSuffix(key)}`;
  const store = missionStore(repository.commonDir, id);
  if (existsSync(store.journal)) throw new UserError(`Mission ${id} has been started for this already.`);
  const target = route.target ?? (await provider.currentBranch());
  if (target === undefined)
    throw new UserError(`${provider.repository.root} is on no branch, so the target branch must be named.`);
  const commit = await provider.tipOf(target, remote);
  if (!commit)
    throw new UserError(`${remote ?? 'The repository'} has no branch ${target} with a commit to start from.`);

  mkdirSync(store.folder, { recursive: true, mode: 0o700 });
  const branch = `longhaul/${id}`;
  const place = await provider.addWorktree({ id, copy, on: { branch, commit } });
  const arrivals = route.events.map((delivery) => {
    storeFullText(store, delivery.id, delivery);
    return arrivalOf(delivery, { id: delivery.id, isOpening: true });
  });
  return { id, place, origin: { key, thread, branch, target, commit, remote, isAhead, maxReopenings, arrivals } };
}

/** Finds the id that an earlier start chose for this key. The folder is created first, so it may have no journal. */
function reservedId({ commonDir }: Repository, key: string): string | undefined {
  const folder = dirname(missionStore(commonDir, '-').folder);
  return existsSync(folder) ? readdirSync(folder).find((id) => id.endsWith(routedSuffix(key))) : undefined;
}
