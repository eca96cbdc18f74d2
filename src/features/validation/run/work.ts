import { assertDefined } from '../../../core/mission';
import { secretsOf } from '../../../core/scope';
import type { FileChange, Snapshot } from '../../../core/snapshot';
import { share } from '../../../engine/prompt-text';
import type { Session } from '../../../engine/session';
import type { Work } from './review-brief';

/** What Development changed up to this tree, from the mission's start unless another tree is given. */
export async function missionChanges(
  { mission, workspace }: Session,
  to: Snapshot,
  from?: Snapshot,
): Promise<FileChange[]> {
  const changes = await workspace.changes(from ?? assertDefined(mission.validation.baseline, 'baseline').snapshot, to);
  return changes.filter(({ path }) => mission.development.touched.has(path));
}

/** These changes as a reviewer may see them: with no secret file's content, and cut to fit. */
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
