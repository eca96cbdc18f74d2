import { faultsIn } from '../../../lib/output/faults';
import { isMissingCommand } from '../../../lib/output/test-results';
import type { Problem, ProofCommand, Results, SplitChange, Verdict } from '../schema/proof';
import type { TestRun } from '../schema/test-run';
import type { Comparison } from './compare-runs';
import { isFailed, isPassed, whyUnusable } from './match-tests';

interface Judgement {
  summary: Verdict['commands'][number];
  problem?: Problem;
  note?: string;
}

/** Judges one of the project's commands as a whole. `comparison` is given for a test command. */
export function judgeCommand(
  command: ProofCommand,
  results: Results,
  split: SplitChange,
  comparison?: Comparison,
  mayEditedTestsGo = false,
): Judgement {
  const { summary, problem, note } = comparison
    ? judgeSuite(command, results, split, comparison, mayEditedTestsGo)
    : judgeOther(command, results);
  const { evidence } = results.final;
  return {
    summary: { ...summary, evidence },
    problem: problem && { evidence, ...problem, command: command.name },
    note,
  };
}

function judgeSuite(
  { name, command, isOptional }: ProofCommand,
  { baseline, final, oldTests }: Results,
  { hadTests, tests }: SplitChange,
  { regressions, failing, madeFlaky, changed, flakyBefore }: Comparison,
  mayEditedTestsGo: boolean,
): Judgement {
  const isCounted = final.tests.length > 0 || final.problem !== undefined;
  const testsPassed = isCounted ? final.tests.filter(isPassed).length : undefined;
  const summary = (status: Judgement['summary']['status']): Judgement['summary'] => ({
    name,
    command,
    status,
    testsPassed,
  });
  const unusable = (message: string, { output, evidence }: TestRun): Judgement => ({
    summary: summary('failed'),
    problem: { kind: 'tests_unusable', message, items: [], output, evidence },
  });

  const hasNoTestsYet = !hadTests && tests.length === 0 && baseline?.problem?.kind === final.problem?.kind;
  if (hasNoTestsYet && final.problem?.kind === 'no_tests') return { summary: summary('passed') };
  if (hasNoTestsYet && final.problem?.kind === 'not_found' && isOptional) return { summary: summary('missing') };
  const why = whyUnusable(final);
  const isExplained = !final.problem && regressions.length + failing.length + madeFlaky.length + flakyBefore.length > 0;
  if (why && !isExplained) return unusable(`\`${command}\` does not show which tests pass. ${why}`, final);
  const whyOld = oldTests?.problem?.message;
  const areOldUnusable =
    oldTests !== undefined && whyOld !== undefined && hadTests && changed.length === 0 && regressions.length === 0;
  const cannotRun = `The old tests could not be run on the new code with \`${command}\`.`;
  if (areOldUnusable && !mayEditedTestsGo) return unusable(`${cannotRun} ${whyOld}`, oldTests);

  if (regressions.length + failing.length + madeFlaky.length > 0) return { summary: summary('failed') };
  return {
    summary: summary(final.exitCode === 0 && !final.tests.some(isFailed) ? 'passed' : 'failed_before'),
    note: areOldUnusable
      ? `${cannotRun} Every edited test file was allowed to change.`
      : isCounted
        ? undefined
        : `\`${command}\` names no tests, so only its exit code was compared.`,
  };
}

/** A lint, typecheck or build command may go on failing, but only with the faults that it had before. */
function judgeOther({ name, command, isOptional }: ProofCommand, { baseline, final }: Results): Judgement {
  if (final.exitCode === 0) return { summary: { name, command, status: 'passed' } };
  const failed = (what: string, items: string[] = []): Judgement => ({
    summary: { name, command, status: 'failed' },
    problem: { kind: 'command_failed', message: `\`${command}\` ${what}`, items, output: final.output },
  });
  if (final.problem) return failed(`did not finish. ${final.problem.message}`);
  if (!baseline || baseline.exitCode === 0) return failed('passed before this change, and now fails.');
  if (isMissing(final)) {
    return isOptional && isMissing(baseline)
      ? { summary: { name, command, status: 'missing' } }
      : failed('cannot be run: a program or script is missing.');
  }
  const [known, faults] = [new Set(faultsIn(baseline.output)), faultsIn(final.output)];
  const added = faults.filter((fault) => !known.has(fault));
  // A command that has fallen silent may have crashed before it could name a fault.
  if (added.length > 0 || (faults.length === 0 && known.size > 0)) return failed('fails in a new way.', added);
  return { summary: { name, command, status: 'failed_before' } };
}

export function isMissing({ exitCode, output }: TestRun): boolean {
  // Make has an exit code of its own, and prints that of the recipe.
  return exitCode === 126 || exitCode === 127 || /\] Error 12[67]$/m.test(output) || isMissingCommand(exitCode, output);
}
