import type { StepContext } from '../../../engine/step-context';
import { treesOf } from '../../../platform/workspace/checkout/through-workspace';
import { compareRuns } from '../../proof/model/compare-runs';
import { namesOf } from '../../proof/model/match-tests';
import { isRunnerConfiguration } from '../../proof/model/split/test-paths';
import { checkJob, Experiments } from '../../proof/run/experiments';
import { splitChange } from '../../proof/run/split-change';
import type { Proof } from '../../proof/schema/proof';
import { standingSeals } from '../model/proving';
import { withCheckout } from './checkout';
import { inTurn } from './checkout-turns';
import { runLogOf, storedRun } from './run-log';

/**
 * Runs the checks that the last sealed milestone passed on the new source, with the tests as they were then. Returns, by
 * assertion, the tests that fail in that form. The proof cannot see those, since they are not on the starting tree.
 */
export async function bentSealedTests(
  context: StepContext,
  { plan, split, observations, runs, verdict }: Proof,
  signal: AbortSignal,
): Promise<Map<string, string[]>> {
  const { session } = context;
  const bent = new Map<string, string[]>();
  const seal = standingSeals(session.mission).at(-1);
  const passed = new Set(verdict.assertions.flatMap(({ id, status }) => (status === 'passed' ? id : [])));
  const sealed = new Map(seal?.trials.map((each) => [each.trial.subject, each]));
  const subjects = observations.assertions.flatMap(({ assertion, results }) => {
    const earlier = sealed.get(assertion.id);
    const isSame = results && earlier && earlier.trial.command === assertion.check && passed.has(assertion.id);
    return isSame ? [{ assertion, final: results.final, evidence: earlier.evidence.id }] : [];
  });
  if (!seal || subjects.length === 0 || session.mission.validation.place?.kind !== 'checkout') return bent;
  if (seal.snapshot === split.trees.final) return bent;
  const since = await splitChange(treesOf(session.home), seal.snapshot, split.trees.final, plan);
  if (since.editedTests.length === since.extendedTests.length && !since.tests.some(isRunnerConfiguration)) return bent;

  // The proof itself holds the tests that are older than the mission, and the owner rules on those.
  const onStart = runs.filter(({ tree }) => tree === split.trees.baseline).flatMap(({ result }) => result.tests);
  const old = new Set([...namesOf(onStart), ...verdict.changedTests]);
  await inTurn(session, () =>
    withCheckout(context, split.trees.baseline, signal, async (checkout) => {
      const experiments = new Experiments({ checkout, plan, trees: since.trees, log: runLogOf(context), signal });
      for (const { assertion, final, evidence } of subjects) {
        const job = checkJob(assertion, plan);
        const baseline = storedRun(session.store, evidence)?.result;
        const { changed } = compareRuns(job.command, {
          baseline,
          final,
          oldTests: await experiments.run('oldTests', job),
        });
        const names = namesOf(changed).filter((name) => !old.has(name));
        if (names.length > 0) bent.set(assertion.id, names);
      }
    }),
  );
  return bent;
}
