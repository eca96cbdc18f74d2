import { createReadStream, existsSync } from 'node:fs';
import { RouterReader, routerStore } from '../../../addons/router/client/router-reader';
import type { Router } from '../../../addons/router/schema/state';
import type { Mission } from '../../../core/mission';
import type { StepContext } from '../../../engine/step-context';
import { describePitfall } from '../../../features/pitfalls/run/known-pitfalls';
import { JournalReader } from '../../../platform/store/journal-reader';
import { evidenceFile, missionIds, missionStore } from '../../../platform/store/layout';

/** Read-only access to what is stored about this repository's missions. */
export interface Archive {
  /** Returns the missions' ids, oldest first. */
  missions(): string[];
  /** Throws if the journal is damaged, or was written by a newer Longhaul. */
  mission(id: string): Mission;
  /** Streams everything that a command has printed so far. */
  output(mission: string, evidence: string, signal: AbortSignal): AsyncIterable<string> | undefined;
  /** The router's triggers, threads and tasks. */
  router(): Router;
  pitfall(id: string): string | undefined;
}

export function archiveOf(context: StepContext): Archive {
  const { commonDir } = context.session.repository;
  return {
    missions: () => missionIds(commonDir),
    mission: (id) => new JournalReader(missionStore(commonDir, id).journal).mission,
    output(mission, id, signal) {
      const path = evidenceFile(missionStore(commonDir, mission), id);
      return existsSync(path) ? streamOf(path, signal) : undefined;
    },
    router: () => new RouterReader(routerStore(commonDir)).router,
    pitfall: (id) => describePitfall(commonDir, id),
  };
}

/** Opens the file only when it is iterated, so that an unused stream leaves no file open. */
async function* streamOf(path: string, signal: AbortSignal): AsyncGenerator<string> {
  yield* createReadStream(path, { encoding: 'utf8', signal });
}

/** The mission that an agent asks from, and all that is stored besides. */
export interface Sources {
  mission: Mission;
  archive: Archive;
}
