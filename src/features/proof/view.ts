import type { Experiment } from '../../core/evidence';
import { codeBlock } from '../../lib/read-markdown';
import { plural, someOf } from '../../lib/text';
import { code, inline, list, printable } from '../../lib/write-markdown';
import type { AssertionVerdict, Problem, ProofPlan } from './schema/proof';
import type { VerifyResult } from './schema/verify-result';

const MAX_LISTED = 10;

export const EXPERIMENT_NAMES: Record<Experiment, string> = {
  baseline: 'Baseline (old code, old tests)',
  final: 'Final (new code, new tests)',
  red: 'Red (old code, new tests)',
  oldTests: 'Old tests (new code, old tests)',
  oldConfig: 'Old settings (new code, old build and lint settings)',
};

/** Lists everything that a proof will run or allow, in full, for a person to read first. */
export function planLines(plan: ProofPlan): string[] {
  const { install, commands, services = [], assertions, testPaths, testsMayChange } = plan;
  const lines = [
    ...(install ? [`install: ${install}`] : []),
    ...commands.map(({ name, command, cwd }) => `${name}: ${command}${cwd ? `   (in ${cwd})` : ''}`),
    ...services.flatMap(({ name, start, healthcheck }) => [
      `service ${name}: ${start}`,
      ...(healthcheck ? [`its health check: ${healthcheck}`] : []),
    ]),
    ...assertions.flatMap(({ id, check }) => (check ? `${id}: ${check}` : [])),
    ...(testPaths.length > 0 ? [`Also counted as tests: ${testPaths.join(', ')}`] : []),
    ...(testsMayChange.length > 0 ? [`Tests that may change: ${testsMayChange.join(', ')}`] : []),
  ];
  return (lines.length > 0 ? lines : ['none']).map((line) => `  ${line.replaceAll('\n', '\n    ')}`);
}

/** Writes the result as Markdown that also reads well in a terminal, and is short enough to paste into a review. */
export function verifyReport(result: VerifyResult): string {
  const { holds, base, changedFiles, problems, assertions, commands, notes } = result;
  const isOnlyUnchecked = !holds && problems.every(({ kind }) => kind === 'no_check');
  const outcome = holds ? 'Holds' : isOnlyUnchecked ? 'Not fully proven' : 'Does not hold';
  const against =
    base.commit === null
      ? 'the files before the first commit'
      : `${base.commit.startsWith(base.name) ? '' : `${code(base.name)} at `}${base.commit.slice(0, 10)}`;
  return [
    `**${outcome}:** ${plural(changedFiles, 'changed file')}, against ${against}.`,
    result.matchesProof === false &&
      '**These are not the files that the proof records.** This result is about the present files only.',
    (holds || isOnlyUnchecked) && newBehaviour(result),
    ...(result.warnings ?? []).map((warning) => `**Note:** ${inline(warning)}`),
    named('Allowed to change or go', result.allowedTests),
    list(problems.map(problemItem)),
    problems.some(({ kind }) => ['changed_expectation', 'fewer_tests', 'inseparable_tests'].includes(kind)) &&
      'If these tests are meant to change, name each test or its file in a terminal: `longhaul verify --may-change NAME`.',
    assertions.length > 0 && `Assertions:\n${list(assertions.map(assertionItem))}`,
    commands.length > 0 && `In a clean checkout:\n${list(commands.map(commandItem))}`,
    named('Failed before, and still fail', result.failedBefore),
    named('Flaky before, and still are', result.flakyBefore),
    named('Renamed or replaced, so check that as much is tested', result.replacedTests),
    named('Test files changed', result.testFiles),
    ...notes.map((note) => inline(note)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Returns the output of each command that failed, under its problem. */
export function failureOutputs({ problems }: VerifyResult): string[] {
  return problems.flatMap(({ message, output }) =>
    output?.trim() ? `${inline(message)}\n${codeBlock('text', printable(output).trim())}` : [],
  );
}

function newBehaviour({ assertions, redGreenTests }: VerifyResult): string {
  const proven = assertions.filter(({ proof }) => proof === 'red-green').map(({ id }) => id);
  const shownBy = proven.length > 0 ? proven : (redGreenTests ?? []);
  const ending = shownBy.length === 1 ? 'fails without the change, and passes' : 'fail without the change, and pass';
  if (shownBy.length > 0) return `New behaviour is shown: ${someOf(shownBy.map(code), 3)} ${ending} with it.`;
  if (assertions.length === 0 && redGreenTests === null)
    return 'It is not known whether any test fails without the change: the tests were not run on the old code.';
  return 'No new behaviour is shown: no test or check fails without the change.';
}

function problemItem({ message, items }: Problem): string {
  const more = items.length > MAX_LISTED ? [`and ${items.length - MAX_LISTED} more`] : [];
  return [inline(message), ...items.slice(0, MAX_LISTED).map(code), ...more].join('\n  - ');
}

function assertionItem({ id, title, status, proof }: AssertionVerdict): string {
  return `${inline(id)}: ${proof ?? (status === 'pending' ? 'no check' : 'not proven')} (${inline(title, 80)})`;
}

function commandItem({ command, status, testsPassed }: VerifyResult['commands'][number]): string {
  const ending = {
    passed: 'passes',
    failed: 'fails',
    failed_before: 'fails as it did before',
    missing: '**was not checked:** it needs a program that is missing here',
  }[status];
  return `${code(command)} ${ending}${testsPassed === undefined ? '' : ` (${plural(testsPassed, 'test')} passed)`}`;
}

function named(label: string, names: string[]): string | false {
  return names.length > 0 && `${label}: ${someOf(names.map(code), MAX_LISTED)}.`;
}
