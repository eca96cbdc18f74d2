import { assertDefined } from '../../../core/mission';
import { secretsOf } from '../../../core/scope';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import { share } from '../../../engine/prompt-text';
import type { Session } from '../../../engine/session';
import type { Work } from './review-brief';

/** Returns Development's changes between two snapshots. `from` is the baseline by default. */
export async function missionChanges(
  { mission, workspace }: Session,
  to: Snapshot,
  from?: Snapshot,
): Promise<FileChange[]> {
  const changes = await workspace.changes(from ?? assertDefined(mission.validation.baseline, 'baseline').snapshot, to);
  return changes.filter(({ path }) => mission.development.touched.has(path));
}

/** Returns the changes as a reviewer may see them: without the content of secret files, and cut to fit. */
export async function workOf(
  { mission, workspace }: Session,
  from: Snapshot,
  to: Snapshot,
  changes: FileChange[],
): Promise<Work> {
  const isSecret = secretsOf(mission.options.secrets);
  const paths = changes.map(({ path }) => path).filter((path) => !isSecret(path));
  return {
    changes,
    diff: paths.length > 0 ? await workspace.diff(from, to, { paths, maxBytes: share(mission, 0.25) }) : '',
  };
}
