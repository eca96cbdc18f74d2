import { existsSync } from 'node:fs';
import { fold } from '../../app/fold';
import { rebuiltFrom } from '../../features/notes/model/rebuild';
import {
  filesOnlyIds,
  readRebuildSources,
  findMission,
  type MissionStore,
  worktreeOf,
} from '../../platform/store/layout';
import { type MissionReader, MissionView, notRebuilt } from './mission-view';
import type { Repository } from '../../platform/workspace/repository';

/**
 * Like `MissionView.open`, but also accepts a mission that has files under `.agent/` and no journal. Such a mission is
 * shown paused, as it would be after a rebuild. Nothing is written.
 */
export async function openOrPreview(repository: Repository, id?: string): Promise<MissionView> {
  return viewOrPreview(repository, findMission(repository.commonDir, id, filesOnlyIds(repository)));
}

export async function viewOrPreview(repository: Repository, store: MissionStore): Promise<MissionView> {
  if (existsSync(store.journal)) return MissionView.of(repository, store);
  return new MissionView(repository, store, previewReader(repository, store.id));
}

function previewReader(repository: Repository, id: string): MissionReader {
  const { plan, events } = rebuiltFrom(readRebuildSources(repository.root, id));
  const at = new Date().toISOString();
  const start = {
    type: 'mission_started',
    id,
    worktree: worktreeOf(repository),
    plan,
    options: {},
    timings: {},
  } as const;
  const mission = fold([start, ...events].map((event, index) => ({ ...event, seq: index + 1, at })));
  mission.halt = { status: 'paused', cause: 'owner', reason: notRebuilt(id) };
  return { mission, history: [], readNew: () => [] };
}
