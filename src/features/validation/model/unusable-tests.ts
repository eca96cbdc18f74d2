import type { RehearsalProblem } from '../schema/rehearsal';

/** Returns the problems that keep the project's own tests from checking the work. */
export function unusableTests(problems: RehearsalProblem[] = []): RehearsalProblem[] {
  return problems.filter(({ kind }) => ['tests', 'void_tests', 'fewer_tests', 'no_test_command'].includes(kind));
}
