import type { Failure } from '../../../core/evidence';
import type { Mission } from '../../../core/mission';
import { faultsIn } from '../../../lib/output/faults';
import { digestOf, oneLine, someOf } from '../../../lib/text';
import { isFailed, isNamedAmong, namesOf, whyUnusable } from '../../proof/model/match-tests';
import type { Problem, Proof, Results } from '../../proof/schema/proof';
import { isAccepted, wasTold } from './for-owner';
import { withRehearsedTests } from './rehearsal';

const MAX_NAMED = 10;

/** Says what each of a proof's problems means for a mission: a failure to fix, or one that the owner may accept. */
export function failuresIn(mission: Mission, proof: Proof): Failure[] {
  const found = proof.verdict.problems.flatMap((problem) => failuresFor(mission, proof, problem));
  return [
    ...withRehearsedTests(mission, proof, found),
    ...(mission.notes.rebuilt ? inheritedFailures(mission, proof) : []),
  ];
}

function failuresFor(mission: Mission, proof: Proof, problem: Problem): Failure[] {
  const { command = 'the tests', assertion = '', items } = problem;
  switch (problem.kind) {
    // Acceptance judges an assertion that has no check, and the gate's guards see a mission that did nothing.
    case 'no_check':
    case 'nothing_shown':
      return [];
    case 'install_failed':
      return [failure('command', 'install', { ...problem, evidence: failedInstall(mission, proof) })];
    case 'command_failed':
    case 'regression':
    case 'failing_test':
      return [failure('command', command, problem, checkoutHint(mission))];
    case 'flaky_test':
      return [assertion ? failure('assertion', assertion, problem) : failure('command', command, problem)];
    case 'changed_configuration':
      return [loosenedSettings(problem)];
    case 'check_failed':
      return [failure('assertion', assertion, problem, checkoutHint(mission))];
    case 'not_new':
      return [failure('assertion', assertion, problem)];
    case 'tests_unusable':
      return unusableTests(proof, problem);
    case 'rewritten_files':
      return items.map((path) => failure('unstable', path, { ...problem, items: [] }));
    case 'changed_expectation':
    case 'fewer_tests':
    case 'inseparable_tests':
      return weakenedTests(mission, proof, problem);
  }
}

/**
 * Returns a failure for each file's weakened tests, without those that the owner has accepted. Those that Development
 * has been told of stay apart from the rest, so that it hears of each once.
 */
function weakenedTests(mission: Mission, proof: Proof, problem: Problem): Failure[] {
  const { kind, command = 'the tests' } = problem;
  const named = new Set(proof.runs.flatMap(({ result }) => result.tests.map(({ name }) => name)));
  // A file or a whole command stands for many tests, so accepting it must not cover a later edit.
  const partOf = (item: string): string =>
    kind === 'fewer_tests' || (named.has(item) && !(item in proof.split.versions))
      ? `${kind} ${item}`
      : `${kind} ${item} ${versionOf(proof, item)}`;
  const failureOf = (items: string[]): Failure => {
    const what = kind === 'fewer_tests' ? 'These tests no longer run' : 'These tests were edited or removed';
    const message = items.length === problem.items.length ? problem.message : what;
    const subject = soleFileOf(proof, items) ?? command;
    const parts = items.length > 0 ? items.map(partOf) : undefined;
    const names = items.map((item) => (item.startsWith(`${subject} > `) ? item.slice(subject.length + 3) : item));
    return { ...failure('weakened', subject, { ...problem, message, items: names }), parts };
  };
  if (problem.items.length === 0) return [failureOf([])];
  const groups = new Map<string, string[]>();
  for (const item of problem.items) {
    const alone = failureOf([item]);
    const key = `${alone.subject}\0${wasTold(mission, alone)}`;
    if (!isAccepted(mission, alone)) groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return [...groups.values()].map(failureOf);
}

/** Identifies the present form of an edited test file or, for any other item, of them all. */
function versionOf({ split: { versions } }: Proof, item: string): string {
  return versions[item] ?? digestOf(JSON.stringify(versions));
}

/** The owner accepts the faults that the old settings find now, and no others. */
function loosenedSettings(problem: Problem): Failure {
  const { items, command = 'the tests', output = '' } = problem;
  const parts = faultsIn(output).map((fault) => `changed_configuration ${digestOf(`${command} ${fault}`)}`);
  const subject = items.length === 1 ? items.join() : command;
  return { ...failure('weakened', subject, problem), parts: parts.length > 0 ? parts : undefined };
}

function failure(kind: Failure['kind'], subject: string, problem: Omit<Problem, 'kind'>, hint = ''): Failure {
  const { message, items, evidence } = problem;
  const names = items.filter((item) => item !== subject).map((item) => oneLine(item, 200));
  const said = oneLine(message, 600).replace(/\.$/, '');
  const text = `${said}${names.length > 0 ? `: ${someOf(names, MAX_NAMED, '; ')}` : ''}${hint}`;
  return { kind, subject, text, evidence: evidence === undefined ? [] : [evidence] };
}

/** Names the likely cause when something passes in Development's folder, and fails in the checkout. */
function checkoutHint({ development: { ignored } }: Mission): string {
  return ignored.size > 0
    ? `. It ran in a clean checkout, without the ignored files that the mission wrote: ${someOf([...ignored], 5)}`
    : '';
}

function failedInstall({ evidence }: Mission, { plan }: Proof): string | undefined {
  return [...evidence.values()].findLast(({ command, exitCode }) => command === plan.install && exitCode !== 0)?.id;
}

/** Tests that the mission made unusable are its to fix. Otherwise only the owner can accept a result without them. */
function unusableTests(proof: Proof, problem: Problem): Failure[] {
  const { plan, split, observations } = proof;
  const { command: name = 'the tests' } = problem;
  const results: Partial<Results> = observations.commands.find(({ command }) => command.name === name)?.results ?? {};
  const { baseline, final, oldTests } = results;
  if (oldTests && final && whyUnusable(final) === undefined)
    return [{ ...failure('weakened', name, problem), parts: [`tests_unusable ${name} ${versionOf(proof, name)}`] }];
  const wasUnusable = split.hadTests && baseline !== undefined && whyUnusable(baseline) !== undefined;
  // The owner's acceptance is remembered by the text, so that holds nothing that varies from run to run.
  const message = `\`${plan.commands.find((each) => each.name === name)?.command}\` did not show which tests pass before the mission, and still does not, so the project's own tests have not checked this work`;
  return [
    wasUnusable
      ? failure('untested', name, { ...problem, message: `${message} (${describeProblem(final)})` })
      : failure('command', name, problem),
  ];
}

function describeProblem(run: Results['final'] | undefined): string {
  return {
    not_found: 'a program or script is not found',
    no_tests: 'it runs no test',
    no_service: 'a service does not start',
    timed_out: 'it does not end',
    incomplete: 'it fails without a result for each test',
  }[run?.problem?.kind ?? 'incomplete'];
}

/** Returns the one file that holds all these tests, or that is the only edited test file. */
function soleFileOf({ runs, split: { editedTests } }: Proof, items: string[]): string | undefined {
  const fileOf = new Map(runs.flatMap(({ result }) => result.tests.map(({ name, file }) => [name, file])));
  const files = new Set(items.map((item) => fileOf.get(item) ?? item));
  const edited = files.size === 1 ? editedTests.filter((path) => files.has(path)) : [];
  return edited[0] ?? (editedTests.length === 1 ? editedTests[0] : undefined);
}

/** A failure on a rebuilt mission's starting tree may be its own earlier work, so only an excluded test is excused. */
function inheritedFailures({ validation: { excluded } }: Mission, { verdict, observations }: Proof): Failure[] {
  return observations.commands.flatMap(({ command: { name, command }, results: { final } }) => {
    if (verdict.commands.find((each) => each.name === name)?.status !== 'failed_before') return [];
    const failed = final.tests.filter(isFailed);
    const items = namesOf(failed.filter((test) => !isNamedAmong(test, excluded)));
    if (failed.length > 0 && items.length === 0) return [];
    return [failure('command', name, { message: `\`${command}\` fails`, items, evidence: final.evidence })];
  });
}
