import { failingTests } from '../../../../lib/output/failing-tests';
import { linesOf, normalized } from '../../../../lib/output/faults';
import { namedTests } from '../../../../lib/output/named-tests';
import { testsIn } from '../../../../lib/output/test-results';
import type { Report, ReportedTest } from './report';

/** Reads the tests that a command printed, for a runner that left no report. */
export function readConsole(output: string): Report {
  const lines = linesOf(output);
  const { passed, failed, skipped, counts } = testsIn(output);
  const those = (names: string[], outcome: ReportedTest['outcome']): ReportedTest[] =>
    names.map((name) => ({ titles: [name], outcome }));
  // Some runners list only files. A failed file would then hide which of its tests fail.
  const inside = failingTests(lines)
    .map(normalized)
    .filter((name) => !failed.some((known) => isSameTest(known, name)));
  const failures = failed.length > 0 || counts ? [...failed, ...inside] : [];
  const tests = [...those(passed, 'passed'), ...those(failures, 'failed'), ...those(skipped, 'skipped')];

  const planned = lines.reduce((sum, line) => sum + Number(/^1\.\.(\d+)$/.exec(line)?.[1] ?? 0), 0);
  const hasEnded = planned > 0 ? lines.filter((line) => /^(not )?ok\b/.test(line)).length >= planned : Boolean(counts);
  // Unlike TAP, other formats end in the same way when fail-fast stops them.
  const endsAtFailure = planned === 0 && namedTests(lines).at(-1)?.outcome === 'failed';
  const isCut = failures.length > 0 && (!hasEnded || endsAtFailure);
  return { tests, gaps: isCut ? ['The output does not show that the runner went on to its last test.'] : [] };
}

/** Whether a test in a runner's running list is the one in its closing summary, which may join the titles by spaces. */
function isSameTest(listed: string, summarized: string): boolean {
  const spaced = (name: string): string => name.replaceAll(' > ', ' ');
  return spaced(listed) === spaced(summarized) || summarized.endsWith(` > ${listed.split(' > ').at(-1)}`);
}
