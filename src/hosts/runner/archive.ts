import { createReadStream, existsSync } from 'node:fs';
import { RouterReader, routerStore } from '../../addons/router/client/router-reader';
import type { StepContext } from '../../engine/step-context';
import type { Archive } from '../../engine/tools/tool-context';
import { describePitfall } from '../../features/pitfalls/run/recall';
import { JournalReader } from '../../platform/store/journal-reader';
import { evidenceFile, missionIds, missionStore } from '../../platform/store/layout';

/** Gives tools read-only access to the repository's stored records. */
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
    masked: async (text) => (await context.secretLines())(text),
  };
}

/** Opens the file only when it is iterated, so that an unused stream leaves no file open. */
async function* streamOf(path: string, signal: AbortSignal): AsyncGenerator<string> {
  yield* createReadStream(path, { encoding: 'utf8', signal });
}
