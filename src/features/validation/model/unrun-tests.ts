import { matcherOf } from '../../../core/scope';
import { testsIn } from '../../../lib/output/test-results';
import { plural, someOf } from '../../../lib/text';
import { joinPath, stepsOf } from '../../proof/model/split/command-words';
import { isTestPath, testPrograms } from '../../proof/model/split/test-paths';
import type { ProofCommand } from '../../proof/schema/proof';
import type { TestRun } from '../../proof/schema/test-run';
import type { RehearsalProblem } from '../schema/rehearsal';

const RUNS_ALL = /(^|\/)((run|all)([-_]?(all|tests?))*|tests?)\.\w+$/i;

/**
 * Finds the test files that nothing runs, in a project that has no test command of its own. `suites` are the test
 * commands that Master has added.
 */
export function unrunTests(
  paths: string[],
  suites: Pick<ProofCommand, 'name' | 'command' | 'cwd'>[],
  checks: { check: string; run?: TestRun }[],
): RehearsalProblem | undefined {
  const programs = testPrograms(paths);
  const runBy = (line: string, cwd: string, isRunner: boolean): string[] => {
    const named = pathsNamedBy(line, cwd).filter(
      (path) => isTestPath(path) || programs.some((each) => each.startsWith(`${path}/`)),
    );
    const runsAll = named.length === 0 ? isRunner : named.some((path) => RUNS_ALL.test(path));
    return runsAll ? programs : programs.filter(matcherOf(named));
  };
  const covered = new Set([
    ...suites.flatMap(({ command, cwd = '' }) => runBy(command, cwd, true)),
    ...checks.flatMap(({ check, run }) => runBy(check, '', run !== undefined && showsTests(run))),
  ]);
  const unrun = programs.filter((path) => !covered.has(path));
  if (unrun.length === 0) return undefined;
  const which = `${plural(unrun.length, 'test file')} (${someOf(unrun, 3)})`;
  const [suite] = suites;
  if (!suite)
    return { kind: 'no_test_command', subject: 'test', text: `No test command is known, and no check runs ${which}.` };
  const { name: subject, command } = suite;
  return { kind: 'fewer_tests', subject, command, text: `\`${command}\`, which Master chose, leaves out ${which}.` };
}

/** Returns the arguments that may be paths or globs. A bare `test`, as in `make test`, is mostly a subcommand. */
function pathsNamedBy(line: string, cwd: string): string[] {
  return stepsOf(line)
    .flat()
    .map((word) => word.replace(/:.*/, ''))
    .filter((word) => word !== 'test' && /^[\w.][\w./*-]*$/.test(word))
    .map((word) => joinPath(cwd, word));
}

function showsTests({ tests, output }: TestRun): boolean {
  return tests.length > 0 || Boolean(testsIn(output).counts?.ran);
}
