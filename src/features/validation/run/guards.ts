import { leftoverMarkers } from '../../../core/conflict-markers';
import type { Failure } from '../../../core/evidence';
import { assertDefined } from '../../../core/mission';
import type { Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { failingHooks } from '../../hooks/model/due';
import type { Validation } from '../schema/state';
import { gateGuardFailures } from './gate-guards';
import { textChanges } from './text-changes';
import { missionChanges } from './work';

const MAX_MARKED_BYTES = 64 << 20;

/** Runs the guards on a validation's tree, and records their failures. */
export async function checkGuards(context: StepContext, validation: Validation, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission } = session;
  const { milestone, snapshot } = validation;
  const ours = await textChanges(session, snapshot);
  const contributed: Failure[] = [];
  for (const guard of context.contributions.guards) contributed.push(...(await guard(context, ours, signal)));
  const guardFailures = [
    ...(await markerFailures(session, snapshot)),
    ...(milestone === null ? await gateGuardFailures(session, validation, ours) : []),
    ...contributed,
    ...failingHooks(mission),
  ];
  session.record({ type: 'guards_checked', objections: guardFailures });
}

/** Returns a failure for each file in this tree that still has merge conflict markers. */
export async function markerFailures(session: Session, tree: Snapshot): Promise<Failure[]> {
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
