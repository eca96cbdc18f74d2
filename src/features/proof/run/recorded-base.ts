import type { Snapshot } from '../../../core/snapshot';
import { someOf } from '../../../lib/text';
import { missionIds, missionStore } from '../../../platform/store/layout';
import type { Trees } from '../../../platform/workspace/checkout/trees';
import type { Repository } from '../../../platform/workspace/repository';
import { readSnapshotFile } from '../../../platform/workspace/snapshots/snapshot-reader';
import type { RecordedProof } from '../model/proof-file';
import type { Base } from './base-revision';

const MAX_NAMED = 10;

/**
 * Rebuilds the tree that a recorded proof started from: its commit, with the files that were uncommitted then. A proof
 * file holds no content, so those come from the present files or, if the mission changed them, from its snapshots.
 */
export async function recordedBase(
  repository: Repository,
  trees: Trees,
  { commit, tree: wanted, mission, asPresent = [], unrecorded = [] }: RecordedProof['base'],
): Promise<Base & { tree: Snapshot; warnings: string[] }> {
  const present = await trees.present();
  const committed =
    commit === null
      ? await trees.withTexts(
          present,
          Object.fromEntries((await trees.files(present)).map((path) => [path, undefined])),
        )
      : (await trees.ofRevision(commit)).tree;
  const stored = await storedTexts(repository, mission, wanted, unrecorded);
  const tree = await trees.withTexts(await trees.withPaths(committed, present, asPresent), stored ?? {});
  const skipped = (await trees.changes(committed, tree)).map(({ path }) => path);
  const warnings = [
    skipped.length > 0 &&
      `The proof began on uncommitted changes, so these count as part of the base and went unverified: ${someOf(skipped, MAX_NAMED)}.`,
    !stored &&
      `The proof began on versions of ${someOf(unrecorded, MAX_NAMED)} that were not committed, so the base has them as its commit does.`,
  ].filter((warning) => typeof warning === 'string');
  return { commit, name: commit ?? 'no commit', tree, warnings };
}

/** Reads files from a mission's snapshot. Returns undefined if this repository does not have it, or one is not text. */
async function storedTexts(
  { commonDir }: Repository,
  mission: string | undefined,
  tree: Snapshot,
  paths: string[],
): Promise<Record<string, string | undefined> | undefined> {
  if (paths.length === 0) return {};
  if (mission === undefined || !missionIds(commonDir).includes(mission)) return undefined;
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  const texts: Record<string, string | undefined> = {};
  try {
    for (const path of paths) {
      const bytes = await readSnapshotFile(missionStore(commonDir, mission).snapshots, tree, path);
      texts[path] = bytes && decoder.decode(bytes);
    }
  } catch {
    return undefined;
  }
  return texts;
}
