import { assertDefined } from '../../../core/mission';
import { secretsOf } from '../../../core/scope';
import type { Move } from '../../../core/slices';
import type { Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import { isTestPath } from '../../proof/model/split/test-paths';
import { changedUnder } from '../../scope/model/fence/blame';
import { editsBetween } from '../../scope/run/snapshots/edits';
import type { TextChange } from '../model/leftovers/text-change';
import { missionChanges } from './work';

const MAX_TEXT_BYTES = 1 << 20;

/** Returns the old and new text of each file that the mission has changed since `from`. Skips secrets. */
export async function textChanges(
  session: Session,
  to: Snapshot,
  from = assertDefined(session.mission.validation.baseline, 'baseline').snapshot,
): Promise<TextChange[]> {
  const { mission, workspace } = session;
  const isSecret = secretsOf(mission.options.secrets);
  const paths = (await missionChanges(session, to, from)).map(({ path }) => path).filter((path) => !isSecret(path));
  const [befores, afters] = await Promise.all([from, to].map((tree) => workspace.texts(tree, paths, MAX_TEXT_BYTES)));
  return paths.map((path, index) => ({ path, before: befores?.[index], after: afters?.[index] }));
}

/**
 * Attributes to the mission any test that changed while a hook or an install ran in its folder. Those may run the
 * mission's code, which could otherwise rewrite a test and have that pass for the owner's edit.
 */
export async function claimChangedTests(
  session: Session,
  { command, from, to, paths: changed }: Move & { command: string },
): Promise<void> {
  const { mission, workspace } = session;
  const paths = changed.filter(
    (path) => isTestPath(path) && !mission.development.touched.has(path) && !mission.fence.generatedPaths.has(path),
  );
  if (mission.validation.baseline && paths.length > 0)
    session.record(changedUnder(command, await editsBetween(workspace, from, to, paths)));
}
