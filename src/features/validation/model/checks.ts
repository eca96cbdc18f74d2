import { firstTree } from '../../../addons/threads/schema/state';
import { assertionsOf } from '../../../core/checks';
import { describeEnding, type Evidence, runKey, succeeded } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import type { Assertion } from '../../../core/plan';
import { termsOf } from '../../planning/model/files/terms';
import { usesServices } from '../../proof/model/plan';
import type { CheckOutcome } from '../schema/proof-record';
import type { Validation } from '../schema/state';
import type { InterimResults } from './early-review';

/**
 * Returns the assertions that the behaviour validator must judge: those with no check, except any that it already
 * passed on this same snapshot in a validation where it showed no fault, and those whose check has bent tests.
 */
export function assertionsToJudge(mission: Mission, validation: Validation): Assertion[] {
  const { milestone, snapshot } = validation;
  const stands = (earlier: Validation): boolean =>
    earlier !== validation && earlier.snapshot === snapshot && !hasShownFault(mission, earlier);
  const unchecked = assertionsOf(mission, milestone === null ? null : [milestone]).filter(({ id, check }) => {
    const result = mission.validation.results.get(id);
    return !check && !(result?.passed && stands(result.validation));
  });
  const bent = bentTestsOf(validation);
  return [...unchecked, ...assertionsOf(mission, null).filter(({ id }) => bent.has(id))];
}

/** Returns, by assertion, the tests that proved it at an earlier milestone, and that now pass only as edited. */
export function bentTestsOf({ trials }: Validation): Map<string, string[]> {
  return new Map(trials.flatMap(({ trial, bentTests }) => (bentTests ? [[trial.subject, bentTests]] : [])));
}

/** Returns the first path, such as /shop/, at which a `ui` assertion says that its page is. By default it is the root. */
export function firstPathOf(assertions: Assertion[]): string {
  const text = assertions
    .flatMap(({ surface, title, description, evidence }) => (surface === 'ui' ? [title, description, evidence] : []))
    .join('\n');
  return /\b(?:at|on|opens?|opening) `?(\/[\w/-]*(?:\.html)?)(?=[`,;]|\.?(?:\s|$))/i.exec(text)?.[1] ?? '/';
}

/** Whether trying these assertions takes the project's services. */
export function needServices({ plan }: Mission, assertions: Assertion[]): boolean {
  const { services } = plan.project;
  return assertions.some((each) =>
    each.check ? usesServices(each, services) : services.length > 0 && each.surface !== 'cli',
  );
}

/**
 * Returns the assertions to judge if a shell is enough for all of them. Scrutiny has one, so it is asked to try them,
 * which saves a second conversation. Only the behaviour validator is told about allowed mocks.
 */
export function assertionsForShell(mission: Mission, validation: Validation): Assertion[] {
  const assertions = assertionsToJudge(mission, validation);
  const needsMore =
    needServices(mission, assertions) ||
    assertions.some(({ surface }) => surface === 'api' || surface === 'ui') ||
    Boolean(termsOf(mission.plan).mocks);
  return needsMore ? [] : assertions;
}

function hasShownFault({ review: { findings } }: Mission, { id }: Validation): boolean {
  return findings.some(
    ({ by, source, evidence, weight }) =>
      by === 'behaviour' && source === id && evidence.length > 0 && weight !== 'backlog',
  );
}

/** Whether the assertion's check passed before any work. If so, it only guards against a regression. */
export function isGuard(mission: Mission, { check }: Assertion): boolean {
  const first = check === undefined ? undefined : mission.validation.baseline?.runs.get(runKey({ command: check }));
  return first !== undefined && succeeded(first) && first.snapshot === firstTree(mission);
}

export function describeResult(evidence: Evidence, outcome: CheckOutcome): string {
  const excuse = outcome === 'failed_before' ? ', only for tests that the owner excluded' : '';
  return `Its check ${describeEnding(evidence)}${excuse}.`;
}

/** The share of the mission's time that Acceptance's commands may take before it is no longer asked for other inputs. */
const OTHER_INPUTS_SHARE = 0.2;
const MAX_OTHER_INPUTS = 10;

/**
 * Returns the assertions that Scrutiny should try with inputs of its own. Development wrote the tests that prove them,
 * so code that special-cases those tests would pass. An early review gets all that may turn out to be of that kind.
 */
export function assertionsToRetry(
  mission: Mission,
  { milestone, trials, experiments }: Validation,
  interim?: InterimResults,
): Assertion[] {
  const spent = [...mission.evidence.values()].reduce(
    (sum, { by, seconds }) => sum + (by === 'acceptance' ? seconds : 0),
    0,
  );
  const testFiles = (interim ?? experiments?.tests)?.testFiles ?? [];
  if (testFiles.length === 0 || spent > mission.options.maxMinutes * 60 * OTHER_INPUTS_SHARE) return [];
  const isDecidedByNewTests = (assertion: Assertion): boolean => {
    const { id, kind } = assertion;
    const result = trials.find(({ trial }) => trial.kind === 'assertion' && trial.subject === id);
    const check = result?.trial.command ?? assertion.check ?? '';
    const isNew = interim ? kind !== 'keep' || !isGuard(mission, assertion) : result?.proof === 'red-green';
    // A runner may name no test, so the command can also show that tests ran.
    const ranTests =
      (interim ? interim.tested.includes(id) : Boolean(result?.testsPassed)) ||
      check === mission.plan.project.commands.test ||
      testFiles.some((path) => check.includes(path));
    return isNew && ranTests;
  };
  return assertionsOf(mission, milestone === null ? null : [milestone])
    .filter(isDecidedByNewTests)
    .slice(0, MAX_OTHER_INPUTS);
}
