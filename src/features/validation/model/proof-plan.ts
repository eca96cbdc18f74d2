import type { CheckCommand } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { hasWorkLeft } from '../../../core/queue';
import { termsOf } from '../../planning/model/files/terms';
import { proofPlan } from '../../proof/model/plan';
import type { ProofPlan } from '../../proof/schema/proof';

/** Returns the plan of a proof of the whole mission. */
export function proofPlanOf(mission: Mission, place = mission.validation.place): ProofPlan {
  const { plan, options, planning, notes, validation } = mission;
  const assertions = plan.contract.assertions
    // A rebuilt mission starts on a tree that holds its earlier work, so that work cannot be shown to be new.
    .map((assertion) => (notes.rebuilt ? { ...assertion, kind: undefined } : assertion));
  // A command that Master proposed for a new project may be missing for a while, but not at the end.
  const optional = hasWorkLeft(mission) ? Object.keys(plan.project.commands) : planning.given.commands;
  const terms = {
    timeoutSeconds: options.checkSeconds,
    testPaths: termsOf(plan).testPaths,
    testsMayChange: termsOf(plan).testsMayChange,
    testsMayGo: planning.isUnread ? [...testsNamedByOwner(mission), ...planning.confirmedTests] : undefined,
    excludedTests: validation.excluded,
    flakyTests: validation.flakyTests.length > 0 ? [...validation.flakyTests] : undefined,
  };
  const whole = proofPlan(plan.project, assertions, terms, optional);
  return place?.kind === 'checkout' && place.skipsInstall ? { ...whole, install: undefined } : whole;
}

/** Keeps the part of a plan that decides these checks. That has every build too, since any check may need one. */
export function narrowed(whole: ProofPlan, checks: CheckCommand[]): ProofPlan {
  const isWanted = (kind: CheckCommand['kind'], subject: string): boolean =>
    checks.some((check) => check.kind === kind && check.subject === subject);
  return {
    ...whole,
    commands: whole.commands.filter(
      ({ kind, name, includes = [] }) =>
        kind === 'build' || [name, ...includes].some((each) => isWanted('command', each)),
    ),
    assertions: whole.assertions.filter(({ id }) => isWanted('assertion', id)),
  };
}

/** Master may say that tests will change. That there may be fewer takes a person, who wrote or read that. */
function testsNamedByOwner({ plan: { goal, contract }, planning: { given } }: Mission): string[] {
  return termsOf({ goal, contract: given.contract ? contract : { text: '' } }).testsMayChange;
}
