import { type CheckCommand, type Failure, isGuardFailure, runKey } from '../../../core/evidence';
import { assertDefined } from '../../../core/mission';
import { hasPassed, passesExcept } from '../../proof/model/compare-runs';
import { flakyTests } from '../../proof/model/flaky-tests';
import { isPassed } from '../../proof/model/match-tests';
import type { Proof, TestName } from '../../proof/schema/proof';
import type { TestRun } from '../../proof/schema/test-run';
import type { CheckOutcome, DecidedCheck, TestSummary } from '../schema/proof-record';
import { commandFor } from './rehearsal';

/** The longest list that the journal gets. */
const MAX_LISTED = 200;

/** Returns each check's result in a proof that found these failures. */
export function decidedChecks(
  { plan, verdict, observations }: Proof,
  checks: CheckCommand[],
  failures: Failure[],
  bentTests = new Map<string, string[]>(),
): DecidedCheck[] {
  const isUninstalled = observations.failedInstalls.final !== undefined;
  const failed = new Set(
    failures.filter((each) => !isGuardFailure(each)).map(({ kind, subject }) => `${kind} ${subject}`),
  );
  const commands = new Map(observations.commands.map(({ command, results }) => [command.name, results]));
  const assertions = new Map(observations.assertions.map(({ assertion, results }) => [assertion.id, results]));
  const proofs = new Map(verdict.assertions.map((each) => [each.id, each]));
  return checks.map((trial) => {
    const { kind } = trial;
    const ran = kind === 'command' ? commandFor(plan.commands, trial) : undefined;
    const [subject, command] = [ran?.name ?? trial.subject, ran?.command ?? trial.command];
    const results = assertDefined((kind === 'command' ? commands : assertions).get(subject), `result of ${subject}`);
    const { baseline, final, oldTests } = results;
    const outcome = ((): CheckOutcome => {
      if (isUninstalled || failed.has(`${kind} ${subject}`)) return 'failed';
      if (hasPassed(final)) return 'passed';
      const status = kind === 'command' && verdict.commands.find(({ name }) => name === subject)?.status;
      return kind === 'assertion' || status === 'failed_before' ? 'failed_before' : 'unchecked';
    })();
    const proven = kind === 'assertion' && outcome !== 'failed' ? proofs.get(subject) : undefined;
    return {
      trial,
      evidence: assertDefined(final.evidence, `evidence of ${subject}`),
      ranAs: ran && runKey(ran) !== runKey(trial) ? { command, cwd: ran.cwd } : undefined,
      outcome,
      proof: proven?.proof ?? undefined,
      red: proven?.redEvidence,
      flaky: Object.values(flakyTests(command, results)).flat().length > 0 || undefined,
      testsPassed: subject === trial.subject ? passesIn(final) : undefined,
      testsPassedBefore: kind === 'command' && !final.isSelection ? passesIn(baseline) : undefined,
      oldTestsPass: kind === 'command' ? oldTests && passesExcept(oldTests, verdict.failedBefore) : undefined,
      bentTests: proven && bentTests.get(subject)?.slice(0, MAX_LISTED),
    };
  });
}

function passesIn(run: TestRun | undefined): number | undefined {
  return run?.tests.length ? run.tests.filter(isPassed).length : undefined;
}

/** Returns the tests that the change has made flaky, other than those that the proof's plan knows of. */
export function newlyFlakyTests({ plan, observations: { commands, assertions } }: Proof): TestName[] {
  const found = [
    ...commands.flatMap(({ command, results }) => flakyTests(command.command, results).madeFlaky),
    ...assertions.flatMap(({ assertion: { check }, results }) =>
      check && results ? flakyTests(check, results, true).madeFlaky : [],
    ),
  ];
  const known = new Set(plan.flakyTests?.map(({ name }) => name));
  const byName = new Map(found.map(({ name, file }) => [name, { name, file }]));
  return [...byName.values()].filter(({ name }) => !known.has(name)).slice(0, MAX_LISTED);
}

export function testSummaryOf({ split, verdict }: Proof): TestSummary {
  const some = (list: string[]): string[] => list.slice(0, MAX_LISTED);
  return {
    testFiles: some(split.tests),
    editedTestFiles: some(split.editedTests),
    extendedTestFiles: some(split.extendedTests),
    allowedTests: some(verdict.allowedTests),
    replacedTests: some(verdict.replacedTests),
    failedBefore: some(verdict.failedBefore),
    flakyBefore: some(verdict.flakyBefore),
    notes: some(verdict.notes),
  };
}
