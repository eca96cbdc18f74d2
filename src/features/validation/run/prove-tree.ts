import { availableParallelism } from 'node:os';
import { type CheckCommand, runKey } from '../../../core/evidence';
import { assertDefined } from '../../../core/mission';
import { matcherOf } from '../../../core/scope';
import type { Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { treesOf } from '../../../platform/workspace/checkout/through-workspace';
import { termsOf } from '../../planning/model/files/terms';
import { hasPassed } from '../../proof/model/compare-runs';
import { mayConfigureChecks } from '../../proof/model/split/configuration';
import { isTestPath } from '../../proof/model/split/test-paths';
import { checkJob, type Job } from '../../proof/run/experiments';
import { type ProofRequest, prove } from '../../proof/run/prove';
import type { Proof, ProofPlan } from '../../proof/schema/proof';
import type { TestRun } from '../../proof/schema/test-run';
import { othersVersions } from '../../scope/model/edits/lines';
import { newlyFlakyTests } from '../model/decided-checks';
import { planFor, withCheckoutOrFolder } from './checkout';
import { inTurnFor } from './checkout-turns';
import { runLogOf, storedRun } from './run-log';

/** Runs the experiments that decide these checks, on the change from the mission's start to `tree`. */
export async function proveTree(
  context: StepContext,
  tree: Snapshot,
  checks: CheckCommand[],
  signal: AbortSignal,
  options: Pick<ProofRequest, 'onChecksPassed' | 'onlyAffected'> = {},
): Promise<Proof> {
  const { session } = context;
  const start = assertDefined(session.mission.validation.baseline, 'baseline').snapshot;
  const request = {
    from: await withOwnersTests(session, start, tree),
    to: tree,
    plan: await planFor(context, { base: start, tree, checks }, signal),
    trees: treesOf(session.home),
    log: runLogOf(context),
    ...options,
  };
  const isInFolder = session.mission.validation.place?.kind === 'folder';
  const byPlace = isInFolder ? withRecordedBaseline(session, request.plan) : { cores: availableParallelism() };
  const proof = await inTurnFor(session, tree, () =>
    withCheckoutOrFolder(context, { base: start, tree }, signal, (checkout) =>
      prove({ ...request, ...byPlace, checkout }, signal),
    ),
  );
  const tests = newlyFlakyTests(proof);
  if (tests.length > 0) session.record({ type: 'flaky_tests_found', tests });
  return proof;
}

/** In the mission's folder, the only results on the old source are those recorded before the work. */
function withRecordedBaseline(
  { mission, store }: Session,
  plan: ProofPlan,
): Pick<ProofRequest, 'plan' | 'recordedBaseline'> {
  const recordedBaseline = (job: Job): TestRun | undefined => {
    const evidence = [...(mission.validation.baseline?.runs.values() ?? [])].find(
      (each) => runKey(each) === runKey(job),
    );
    return evidence && storedRun(store, evidence.id)?.result;
  };
  // A check that was added later, or whose new tests did not exist yet, cannot be shown to fail without the change.
  const assertions = plan.assertions.map((assertion) => {
    const before = recordedBaseline(checkJob(assertion, plan));
    return before && !(hasPassed(before) && before.tests.length > 0) ? assertion : { ...assertion, kind: undefined };
  });
  return { plan: { ...plan, assertions }, recordedBaseline };
}

/**
 * Returns the starting tree with what the owner has since done to the tests and the linters' settings. Their edits then
 * count as old, so that the mission answers only for its own.
 */
async function withOwnersTests({ mission, workspace }: Session, start: Snapshot, tree: Snapshot): Promise<Snapshot> {
  const isAdded = matcherOf(termsOf(mission.plan).testPaths);
  const paths = (await workspace.changes(start, tree))
    .map(({ path }) => path)
    .filter((path) => isTestPath(path) || isAdded(path) || mayConfigureChecks(path));
  const [before, now] = await Promise.all([workspace.versionsIn(start, paths), workspace.versionsIn(tree, paths)]);
  const undone = new Set(mission.slices.filter((slice) => slice.undone).map(({ id }) => id));
  const owners = now.filter(({ path }) => !mission.development.touched.has(path));
  const shared = now.flatMap((file, at) => {
    const { path, version } = file;
    const all = mission.edits.unrecorded.has(path) ? [] : (mission.edits.byPath.get(path) ?? []);
    const edits = all.filter(({ slice }) => !undone.has(slice ?? ''));
    const isShared =
      all.length > 0 && othersVersions(before[at]?.version, [...all, { path, before: version }]).length > 0;
    return isShared && mission.development.touched.has(path) ? { ...file, edits } : [];
  });
  const separated = shared.length > 0 ? await workspace.withoutEdits(shared) : [];
  const files = [...owners, ...separated.filter((file) => file !== undefined)];
  return files.length > 0 ? workspace.snapshotOf(files, start) : start;
}
