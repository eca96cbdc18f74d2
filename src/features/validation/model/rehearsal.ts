import type { CheckCommand, Failure } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { filesOf } from '../../../core/plan';
import { oneLine, plural } from '../../../lib/text';
import type { ReadFile } from '../../proof/model/command-steps';
import { hasPassed } from '../../proof/model/compare-runs';
import { isMissing } from '../../proof/model/judge-command';
import { hasRun, whyUnusable } from '../../proof/model/match-tests';
import { joinPath, stepsOf } from '../../proof/model/split/command-words';
import { isRunnerConfiguration, isTestPath } from '../../proof/model/split/test-paths';
import { whyVoid } from '../../proof/model/void-commands';
import type { Proof, ProofAssertion, ProofCommand } from '../../proof/schema/proof';
import type { TestRun } from '../../proof/schema/test-run';
import type { RehearsalProblem } from '../schema/rehearsal';

/** What a rehearsal knows about the starting tree. */
export interface StartingTree {
  paths: Set<string>;
  hasTests: boolean;
  read: ReadFile;
}

const PROGRAM_NOT_FOUND = /(?:^|: )[\w.+-]+: (?:command )?not found$/m;

/** Whether a file holds or serves tests. A runner's configuration alone does not give a project tests. */
export function isTestFile(path: string): boolean {
  return isTestPath(path) && !isRunnerConfiguration(path);
}

/** `detected` is the run of the test command that Master replaced with this one. */
export function commandProblem(
  mission: Mission,
  tree: StartingTree,
  { command, run, detected }: { command: ProofCommand; run: TestRun; detected?: TestRun },
): RehearsalProblem | undefined {
  const { name: subject, kind: role, command: line } = command;
  const problem = (kind: RehearsalProblem['kind'], text: string): RehearsalProblem => ({
    kind,
    subject,
    command: line,
    text: oneLine(text, 400),
    evidence: run.evidence,
  });
  const idle = whyVoid(command, run, tree.read);
  if (run.problem?.kind === 'timed_out')
    return problem(role === 'test' ? 'tests' : 'command', doesNotEnd(line, run.problem.message));
  if (role !== 'test') {
    // In a new project, the mission's own work may be needed to make the command runnable.
    if (!tree.hasTests && isAddedByMaster(mission, subject)) return undefined;
    if (isMissing(run)) return problem('command', `\`${line}\` cannot be run: a program or script is missing.`);
    return idle === undefined ? undefined : problem('command', idle);
  }
  const [count, before] = [run, detected].map((each) => each?.tests.filter(hasRun).length ?? 0) as [number, number];
  if (!tree.hasTests && count + before === 0) return undefined;
  const replaced = mission.planning.replaced[subject];
  if (replaced !== undefined && (count < before || (count === 0 && run.exitCode === 0))) {
    const ran = count === 0 ? 'names no test' : `runs ${plural(count, 'test')}`;
    const instead = before > 0 ? `, which runs ${plural(before, 'test')}` : '';
    return problem('fewer_tests', `\`${line}\` ${ran}, and Master put it in place of \`${replaced}\`${instead}.`);
  }
  const why = whyUnusable(run);
  if (why !== undefined) return problem('tests', `\`${line}\` does not show which tests pass. ${why}`);
  return idle === undefined ? undefined : problem('void_tests', idle);
}

export function isAddedByMaster({ planning: { given, replaced } }: Mission, name: string): boolean {
  return !given.commands.includes(name) && !(name in replaced);
}

export function checkProblem(
  mission: Mission,
  tree: StartingTree,
  { assertion: { id, kind, check = '' }, run }: { assertion: ProofAssertion; run: TestRun },
): RehearsalProblem | undefined {
  const problem = (text: string, kind: RehearsalProblem['kind'] = 'check'): RehearsalProblem => ({
    kind,
    subject: id,
    command: check,
    text: oneLine(`${id}: ${text}`, 400),
    evidence: run.evidence,
  });
  if (run.problem?.kind === 'timed_out') return problem(doesNotEnd(check, run.problem.message));
  // The work may be what makes a service start, but not for behaviour that is said to hold already.
  if (run.problem?.kind === 'no_service') return kind === 'keep' ? problem(run.problem.message, 'service') : undefined;
  const missing = run.exitCode === 127 && tree.hasTests && PROGRAM_NOT_FOUND.exec(run.output)?.[0];
  if (missing) return problem(`\`${check}\` cannot be run (${missing.replace(/^: /, '')}).`);
  // Development can add to the tests that a check runs.
  if (kind !== 'new' || !hasPassed(run) || run.tests.length > 0 || namesTestToWrite(mission, tree, check))
    return undefined;
  return problem(`\`${check}\` passes already, and names no test that is still to be written.`);
}

function doesNotEnd(command: string, message: string): string {
  return `\`${command}\` does not end, and may be watching for changes. ${message}`;
}

/** Whether a check names a test file that does not exist yet, or that a feature mentions. */
function namesTestToWrite({ plan }: Mission, { paths }: StartingTree, check: string): boolean {
  const planned = new Set(plan.features.flatMap(filesOf));
  const words = stepsOf(check).flatMap((step) => step.map((word) => joinPath('', word.replace(/::.*/, ''))));
  return words.some((path) => /\.\w+$/.test(path) && isTestPath(path) && (!paths.has(path) || planned.has(path)));
}

/**
 * Adds the test commands that only the rehearsal can tell to be unusable, and leaves out those whose plan a person
 * approved although it said so.
 */
export function withRehearsedTests({ validation }: Mission, { observations }: Proof, failures: Failure[]): Failure[] {
  const unseen = (validation.rehearsal?.problems ?? []).flatMap(({ kind, subject, command, text }): Failure[] => {
    const final = observations.commands.find(
      (each) => each.command.name === subject && each.command.command === command,
    )?.results.final;
    const stands =
      kind === 'no_test_command'
        ? !observations.commands.some((each) => each.command.kind === 'test')
        : final !== undefined && (kind === 'fewer_tests' || (kind === 'void_tests' && final.tests.length === 0));
    if (!stands || failures.some((each) => each.kind === 'untested' && each.subject === subject)) return [];
    const evidence = final?.evidence === undefined ? [] : [final.evidence];
    return [
      { kind: 'untested', subject, text: `${text} So the project's own tests have not checked this work`, evidence },
    ];
  });
  const isAccepted = ({ kind, subject }: Failure): boolean =>
    kind === 'untested' && validation.acceptedUntested.includes(subject);
  return [...failures, ...unseen].filter((failure) => !isAccepted(failure));
}

/** Returns the command of a proof that gives a check's result: its own, or one that includes it. */
export function commandFor(commands: ProofCommand[], { subject }: CheckCommand): ProofCommand | undefined {
  return commands.find(({ name, includes }) => name === subject || includes?.includes(subject));
}
