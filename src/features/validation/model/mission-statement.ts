import type { Mission } from '../../../core/mission';
import { replacePath } from '../../../lib/paths';
import type { NotRepeatable, Statement } from '../../proof/model/proof-file';
import type { Problem, Proof } from '../../proof/schema/proof';

/** The problems that are about changed tests, and that name them in their `items`. */
const CHANGED_TESTS: Problem['kind'][] = ['changed_expectation', 'fewer_tests', 'inseparable_tests'];

/**
 * Returns a gate's proof as it stands if the gate passes. By then the owner has accepted every changed test, so the plan
 * allows those. So it does with the owner's own edits to tests in `unrecorded`, which a clone may see as the mission's.
 */
export function repeatableProof(proof: Proof, unrecorded: string[]): Proof {
  const { plan, split, verdict } = proof;
  const accepted = verdict.problems.flatMap(({ kind, items }) => {
    if (kind === 'tests_unusable') return split.editedTests;
    if (kind === 'changed_configuration') return split.configuration;
    return CHANGED_TESTS.includes(kind) ? items : [];
  });
  const owners = unrecorded.filter((path) => split.tests.includes(path));
  const isOnlyKept = verdict.problems.some(({ kind }) => kind === 'nothing_shown');
  return {
    ...proof,
    plan: {
      ...plan,
      testsMayChange: [...new Set([...plan.testsMayChange, ...accepted, ...owners])],
      testsMayGo: undefined,
      assertions: plan.assertions.map((assertion) => (isOnlyKept ? { ...assertion, kind: 'keep' } : assertion)),
    },
    // The message of a problem may quote a command's output.
    verdict: { ...verdict, holds: true, problems: [] },
  };
}

/** Completes the statement of a passed gate with what no experiment decided: the owner's and Acceptance's part. */
export function missionStatement(mission: Mission, stored: Statement): Statement {
  const { waivers, accepted, acceptedUntested } = mission.validation;
  const { longhaul, result } = stored.predicate;
  const notRepeatable = mission.plan.contract.assertions.flatMap(({ id, check }): NotRepeatable[] => {
    if (waivers.has(id)) return [{ id, why: 'waived' }];
    return check ? [] : [{ id, why: 'observed' }];
  });
  const isWeakened = waivers.size + accepted.size + acceptedUntested.length > 0;
  const isUnchecked = mission.proof?.trials.some(({ outcome }) => outcome !== 'passed');
  const assertions = longhaul.plan.assertions.filter(({ id }) => !waivers.has(id));
  return {
    ...stored,
    predicate: {
      ...stored.predicate,
      result: isWeakened || isUnchecked ? 'WARNED' : result,
      longhaul: { ...longhaul, plan: { ...longhaul.plan, assertions }, notRepeatable },
    },
  };
}

/** Replaces this machine's folders in a command or a test's name with forms that mean the same in any clone. */
export function withoutLocalPaths(
  text: string,
  { roots, home }: { roots: (string | undefined)[]; home: string },
): string {
  const replace = (whole: string, folder: string | undefined, by: string): string =>
    folder === undefined || folder.length <= 1 ? whole : replacePath(whole, folder, by);
  return replace(
    roots.reduce((whole: string, root) => replace(whole, root, '.'), text),
    home,
    '$HOME',
  );
}
