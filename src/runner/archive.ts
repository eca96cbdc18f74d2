import { createReadStream, existsSync } from 'node:fs';
import { JournalReader } from '../store/journal-reader';
import { evidenceFile, missionIds, missionStore } from '../store/layout';
import { RouterReader, routerStore } from '../store/router-reader';
import type { Archive } from '../tools/desk';
import { describePitfall } from './pitfalls/recall';
import type { Run } from './run';

/** What the repository's store holds, for reading only. */
export function archiveOf(run: Run): Archive {
  const { commonDir } = run.session.repository;
  return {
    missions: () => missionIds(commonDir),
    mission: (id) => new JournalReader(missionStore(commonDir, id).journal).mission,
    output(mission, id, signal) {
      const path = evidenceFile(missionStore(commonDir, mission), id);
      return existsSync(path) ? streamOf(path, signal) : undefined;
    },
    router: () => new RouterReader(routerStore(commonDir)).router,
    pitfall: (id) => describePitfall(commonDir, id),
    masked: async (text) => (await run.secretLines())(text),
  };
}

/** Opens the file only when it is read, so that a reader who stops early leaves nothing open. */
async function* streamOf(path: string, signal: AbortSignal): AsyncGenerator<string> {
  yield* createReadStream(path, { encoding: 'utf8', signal });
}
