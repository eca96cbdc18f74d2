import { linesOf } from '../../../../lib/output/faults';
import type { Report, ReportedTest } from './report';

const OUTCOMES: Record<string, ReportedTest['outcome']> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

/** One test binary, or one crate's examples in its documentation. */
interface Target {
  titles: string[];
  tests: ReportedTest[];
  /** The number of tests that the target announced. */
  expected: number;
  hasFailed: boolean;
}

/** Reads all that `cargo test` printed. */
export function readCargoTest(text: string): Report {
  const lines = linesOf(text);
  const targets = targetsIn(lines);
  // A target with a harness of its own lists no tests, so only cargo's verdict tells of it.
  const failed = targets.flatMap(({ titles, tests, hasFailed }): ReportedTest[] =>
    hasFailed && !tests.some(({ outcome }) => outcome === 'failed') ? [{ titles, outcome: 'failed' }] : [],
  );
  const unbuilt = lines.flatMap((line) => /^error: could not compile (`.*?`(?: \(.*?\))?)/.exec(line)?.[1] ?? []);
  return {
    tests: [
      ...targets.flatMap(({ tests }) => tests),
      ...failed,
      ...unbuilt.map((name): ReportedTest => ({ titles: [name.replaceAll('`', '')], outcome: 'failed' })),
    ],
    gaps: [
      ...unbuilt.map((name) => `${name} does not compile, so cargo ran no test.`),
      ...targets
        .filter(({ tests, expected, hasFailed }) => tests.length < expected || (hasFailed && tests.length === 0))
        .map(({ titles }) => `${titles.join(' ')} did not give a result for each of its tests.`),
    ],
  };
}

function targetsIn(lines: string[]): Target[] {
  const targets: Target[] = [];
  let isListing = false;
  let open: string | undefined;
  for (const line of lines) {
    const [, path, binary] = /^ +Running (?:unittests )?(.+?) \(.*?([\w-]+)-[\da-f]{16}(?:\.exe)?\)$/.exec(line) ??
      /^ +(Doc-tests) (\S+)$/.exec(line) ??
      /^ +Running `.*?()([\w-]+)-[\da-f]{16}(?:\.exe)?[` ]/.exec(line) ?? [''];
    if (binary && !line.includes('rustc '))
      targets.push({ titles: [binary, path ?? ''], tests: [], expected: 0, hasFailed: false });
    const target = targets.at(-1);
    if (!target) continue;
    const count = /^running (\d+) tests?$/.exec(line)?.[1];
    if (count && !isListing && open === undefined) target.expected += Number(count);
    // What follows `failures:` or `successes:` was printed by the tests.
    isListing = /^(failures|successes):$/.test(line) || (isListing && !binary && !line.startsWith('test result: '));
    target.hasFailed ||= /^error: (doc)?test failed, to rerun/.test(line);
    if (isListing) continue;
    // With one thread, what a test's child process prints comes between its name and its result.
    const [, title, rest = line] = /^test (.+?) \.\.\.(?: (.*))?$/.exec(line) ?? [];
    open = title?.replace(/ \(line \d+\)| - (should panic|compile( fail)?)$/g, '') ?? (binary ? undefined : open);
    const outcome = OUTCOMES[/^(ok$|FAILED|ignored)/.exec(rest)?.[1] ?? ''];
    if (!outcome || open === undefined) continue;
    target.tests.push({ titles: [...target.titles, open], outcome });
    open = undefined;
  }
  return targets;
}
