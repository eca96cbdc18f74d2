import { projectChecks } from '../../../core/checks';
import { type Evidence, type Failure, failureKey, runKey, succeeded } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { oneLine, plural, someOf } from '../../../lib/text';
import type { CheckResult, Validation } from '../schema/state';

const MAX_COMMAND = 200;
const MAX_FAULTS = 5;
const MAX_CHECKS = 20;

export const OUTCOMES = {
  passed: 'passed',
  failed: 'failed',
  failed_before: 'fails as it did before the mission',
  unchecked: 'could not be used',
};

/** Tells an agent how a project command ended, so that it need not run the command to find out. */
export function describeCommandResult({ trial, outcome, testsPassed, evidence }: CheckResult): string {
  const count = testsPassed ? ` ${plural(testsPassed, 'test')} passed.` : '';
  const part = count && evidence.partial ? ' Only the tests that the change can affect ran.' : '';
  const failed = outcome !== 'passed' ? ` See ${withFaults(evidence)}.` : '';
  return `${trial.subject} ${OUTCOMES[outcome]}: \`${oneLine(trial.command, MAX_COMMAND)}\`.${count}${part}${failed}`;
}

export function commandResults({ trials }: Pick<Validation, 'trials'>): string[] {
  return trials.filter(({ trial }) => trial.kind === 'command').map(describeCommandResult);
}

/** Returns the other results of the validation that found these failures, if one did. */
export function resultsBeside({ validation: { history } }: Mission, failures: Failure[]): string[] {
  const keys = new Set(failures.map(failureKey));
  const found = history.findLast(({ end }) => end?.failures.some((each) => keys.has(failureKey(each))));
  const trials = (found?.trials ?? []).filter(
    ({ trial, outcome }) => outcome !== 'failed' && !failures.some(({ subject }) => subject === trial.subject),
  );
  const checks = trials.flatMap(({ trial }) => (trial.kind === 'assertion' ? trial.subject : []));
  return [
    ...commandResults({ trials }),
    ...(checks.length > 0 ? [`The checks of ${someOf(checks, MAX_CHECKS)}.`] : []),
  ];
}

/** Says how the project's commands ended on the starting tree. */
export function resultsBefore({ plan, validation: { baseline } }: Mission): string {
  const results = projectChecks(plan.project).flatMap((check) => {
    const first = baseline?.runs.get(runKey(check));
    // A command that did not exist yet or found no test, as in a new project, has no old failure to allow for.
    return first && !first.missing ? { name: check.subject, first } : [];
  });
  const passing = results.flatMap(({ name, first }) => (succeeded(first) ? name : []));
  const failing = results.flatMap(({ name, first }) => (first.exitCode === 0 ? [] : `${name} (${withFaults(first)})`));
  return [
    ...(passing.length > 0 ? [`These commands passed before the mission began: ${passing.join(', ')}.`] : []),
    ...(failing.length > 0 ? [`These commands failed already before the mission began: ${failing.join(', ')}.`] : []),
  ].join('\n');
}

function withFaults({ id, faults = [] }: Evidence): string {
  const named = faults.slice(0, MAX_FAULTS).map((fault) => oneLine(fault, 100));
  return named.length > 0 ? `${id}: ${named.join('; ')}${faults.length > MAX_FAULTS ? '; …' : ''}` : id;
}
