import { leftoverMarkers } from '../../../core/conflict-markers';
import { type Failure, failureKey } from '../../../core/evidence';
import { assertDefined } from '../../../core/mission';
import type { Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { outputOf } from '../../../platform/store/evidence-files';
import { failingHooks } from '../../hooks/model/due';
import { type CheckRun, weakenedTests } from '../model/guards/test-guard';
import type { Validation } from '../schema/state';
import { gateGuardFailures } from './gate-guards';
import { textChanges } from './text-changes';
import { missionChanges } from './work';

const MAX_MARKED_BYTES = 64 << 20;

/** Runs the guards on a validation's tree, and records their failures. */
export async function checkGuards(
  context: StepContext,
  { milestone, snapshot, trials }: Validation,
  signal: AbortSignal,
): Promise<void> {
  const { session } = context;
  const { mission, store } = session;
  const changes = await textChanges(session, snapshot);
  const ours = changes.filter(({ isOurs }) => isOurs);
  const contributed: Failure[] = [];
  for (const guard of context.contributions.guards) contributed.push(...(await guard(context, ours, signal)));
  const weakened = weakenedTests(mission, changes, trials, (id) => outputOf(store, id));
  const guardFailures = [
    ...weakened.objections,
    ...(await markerFailures(session, snapshot)),
    ...(milestone === null ? await gateGuardFailures(session, snapshot, ours) : []),
    ...contributed,
    ...failingHooks(mission),
  ];
  session.record({ type: 'guards_checked', objections: guardFailures, testChanges: weakened.testChanges });
}

/**
 * Returns the guard failures that refuse a handoff. Each weakened test refuses only one handoff: if Development keeps
 * the change, validation deals with it.
 */
export async function handoffGuardFailures(session: Session, runs: CheckRun[]): Promise<Failure[]> {
  const { mission, workspace, store } = session;
  const tree = await workspace.snapshot();
  const { objections } = weakenedTests(mission, await textChanges(session, tree), runs, (id) => outputOf(store, id));
  const refused = mission.slices.flatMap(({ refusals }) => refusals.flatMap(({ failures }) => failures));
  const reported = new Set([...refused, ...[...mission.fixes.values()].flat()].map(failureKey));
  return [...objections.filter((each) => !reported.has(failureKey(each))), ...(await markerFailures(session, tree))];
}

/** Returns a failure for each file in this tree that still has merge conflict markers. */
async function markerFailures(session: Session, tree: Snapshot): Promise<Failure[]> {
  const { mission, workspace } = session;
  const marked = mission.threads.merges.flatMap(({ conflicts }) =>
    conflicts.flatMap((each) => (each.kind === 'marked' ? each.path : [])),
  );
  if (marked.length === 0) return [];
  const paths = [...new Set([...marked, ...(await missionChanges(session, tree)).map(({ path }) => path)])];
  const trees = [assertDefined(mission.validation.baseline, 'baseline').snapshot, tree];
  const [befores, afters] = await Promise.all(trees.map((each) => workspace.texts(each, paths, MAX_MARKED_BYTES)));
  return paths.flatMap(
    (path, at) => leftoverMarkers({ path, before: befores?.[at], after: afters?.[at] }, marked.includes(path)) ?? [],
  );
}
