import { firstTree } from '../../../addons/threads/schema/state';
import { assertDefined } from '../../../core/mission';
import { secretsOf } from '../../../core/scope';
import type { Move } from '../../../core/slices';
import type { Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import type { Workspace } from '../../../platform/workspace/workspace';
import { changedUnder } from '../../scope/model/fence/blame';
import { editsBetween } from '../../scope/run/snapshots/edits';
import { type AuthoredChange, pinnedCommands } from '../model/guards/test-guard';
import type { TextChange } from '../model/guards/text-change';
import { isTestPath, weakeningsIn } from '../model/guards/weakening';

const MAX_TEXT_BYTES = 1 << 20;
/** These files define what a command such as `npm test` really runs, so they are read even when unchanged. */
const SCRIPTS = ['package.json', 'Makefile'];

/** Returns the old and new text of every file that differs from `from`, by default the baseline. Skips secrets. */
export async function textChanges(
  { mission, workspace }: Session,
  to: Snapshot,
  from = assertDefined(mission.validation.baseline, 'baseline').snapshot,
): Promise<AuthoredChange[]> {
  const isSecret = secretsOf(mission.options.secrets);
  const changed = (await workspace.changes(from, to)).map(({ path }) => path).filter((path) => !isSecret(path));
  const first = (from === mission.validation.baseline?.snapshot && firstTree(mission)) || from;
  const merged =
    first === from ? [] : (await workspace.changes(first, from)).map(({ path }) => path).filter(isTestPath);
  const unmerged = merged.length > 0 ? await workspace.texts(first, merged, MAX_TEXT_BYTES) : [];
  const changes = await textsOf(workspace, from, to, [...merged, ...changed]);
  return changes.map((change, at) => ({
    ...change,
    isOurs: mission.development.touched.has(change.path),
    unmerged: unmerged[at],
  }));
}

/**
 * Attributes to the mission any test that was weakened while a check ran. A check runs the mission's code, which could
 * otherwise rewrite a test and have that pass for the owner's edit.
 */
export async function claimWeakened(
  session: Session,
  { command, from, to, paths: changed }: Move & { command: string },
): Promise<void> {
  const { mission, workspace } = session;
  const unclaimed = changed.filter(
    (path) => !mission.development.touched.has(path) && !mission.fence.generatedPaths.has(path),
  );
  if (!mission.validation.baseline || unclaimed.length === 0) return;
  const alarms = weakeningsIn(await textsOf(workspace, from, to, unclaimed), pinnedCommands(mission));
  const paths = unclaimed.filter((path) => alarms.some((alarm) => alarm.path === path));
  if (paths.length > 0) session.record(changedUnder(command, await editsBetween(workspace, from, to, paths)));
}

async function textsOf(workspace: Workspace, from: Snapshot, to: Snapshot, changed: string[]): Promise<TextChange[]> {
  const paths = [...new Set([...changed, ...SCRIPTS])];
  const [befores, afters] = await Promise.all([from, to].map((tree) => workspace.texts(tree, paths, MAX_TEXT_BYTES)));
  return paths.map((path, index) => ({ path, before: befores?.[index], after: afters?.[index] }));
}
