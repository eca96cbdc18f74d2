import { normalized } from '../../../lib/output/faults';
import type { TestResult, TestRun } from '../schema/test-run';

/** From the strictest to the loosest: the same test, one whose name holds a time or an id, and one that has moved. */
const KEYS: ((test: TestResult) => string)[] = [
  fullName,
  ({ name, file }) => `${file} ${withoutValues(name)}`,
  (test) => withoutValues(titleOf(test)),
];

/** Finds for each test of one run the same test in another. No test is matched twice. */
export function matchTests(from: TestResult[], to: TestResult[]): Map<TestResult, TestResult> {
  const matches = new Map<TestResult, TestResult>();
  const free = new Set(to);
  // Tests of one name are paired in order, so that a fixed one cannot stand in for a broken one. If their number has
  // changed, the order says nothing, and those with the same outcome are paired first.
  const surplus = new Map<string, number>();
  for (const test of from) surplus.set(fullName(test), (surplus.get(fullName(test)) ?? 0) + 1);
  for (const test of to) surplus.set(fullName(test), (surplus.get(fullName(test)) ?? 0) - 1);
  const withOutcome = (test: TestResult): string =>
    `${surplus.get(fullName(test)) ? test.outcome : ''} ${fullName(test)}`;
  for (const keyOf of [withOutcome, ...KEYS]) {
    const byKey = new Map<string, TestResult[]>();
    for (const test of [...free].reverse()) {
      const key = keyOf(test);
      (byKey.get(key) ?? byKey.set(key, []).get(key))?.push(test);
    }
    for (const test of from) {
      const match = matches.has(test) ? undefined : byKey.get(keyOf(test))?.pop();
      if (!match) continue;
      matches.set(test, match);
      free.delete(match);
    }
  }
  return matches;
}

/** Returns a test's own name, without its file and the groups around it. */
export function titleOf({ name }: TestResult): string {
  return name.split(/ [>›] |::/).at(-1) ?? name;
}

/** Whether a test has one of these names, in full, as its title, or with some of the groups around it. */
export function isNamedAmong(test: TestResult, names: string[]): boolean {
  return names.some((name) => name === titleOf(test) || ` > ${test.name}`.endsWith(` > ${name}`));
}

/** A runner reports a file or package that does not load as one failed test, with the name that its tests begin with. */
export function isPartOf(test: TestResult, error: TestResult): boolean {
  return test.name.startsWith(`${error.name} > `);
}

export function isSame(test: TestResult): (other: TestResult) => boolean {
  return (other) => other.name === test.name && other.file === test.file;
}

function fullName({ name, file }: TestResult): string {
  return `${file} ${name}`;
}

function withoutValues(name: string): string {
  return normalized(name).replace(/\d\d:\d\d:\d\d|\b(?=\w*\d)\w{4,}\b/g, '#');
}

/**
 * Returns a run's tests. A command that names no test counts as one test, called by the command. So does a failure that
 * no named test accounts for.
 */
export function testsIn(run: TestRun | undefined, command: string): TestResult[] {
  if (!run) return [];
  if (failsUnexplained(run)) return [...run.tests, { name: command, outcome: 'failed' }];
  return run.tests.length > 0 || run.problem ? run.tests : [{ name: command, outcome: 'passed' }];
}

/** Says why a run does not show which tests pass, if it does not. */
export function whyUnusable(run: TestRun): string | undefined {
  const { problem, exitCode, tests } = run;
  if (problem) return problem.message;
  if (failsUnexplained(run)) return `It exits with ${exitCode}, and names no failing test.`;
  return tests.length > 0 && !tests.some(isPassed) ? 'Not one test passes.' : undefined;
}

function failsUnexplained({ exitCode, tests, failedChecks, problem }: TestRun): boolean {
  return exitCode !== 0 && !tests.some(isFailed) && (!failedChecks || problem !== undefined);
}

export const isPassed = ({ outcome }: TestResult): boolean => outcome === 'passed';
export const isFailed = ({ outcome }: Pick<TestResult, 'outcome'>): boolean => outcome === 'failed';
export const hasRun = ({ outcome }: TestResult): boolean => outcome !== 'skipped';
export const namesOf = (tests: TestResult[]): string[] => [...new Set(tests.map(({ name }) => name))];
