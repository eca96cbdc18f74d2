import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import { expectsFailure, splitChain } from '../model/reports/chains';
import { shellScriptsIn } from '../model/reports/early-stop';
import { readJunit } from '../model/reports/junit';
import { MAVEN_REPORTS, readMaven, showsMaven } from '../model/reports/maven';
import type { Report } from '../model/reports/report';
import { testRunOf } from '../model/reports/test-run';
import { unitOf } from '../model/some-tests';
import type { TestRun } from '../schema/test-run';
import { installHooks } from './runner-hooks/hooks';

export interface TestCommand {
  command: string;
  /** The working folder, relative to the repository. */
  cwd?: string;
  timeoutSeconds: number;
  /** A path or glob, relative to the working folder, of the JUnit XML reports that the command writes. */
  report?: string;
  /** The only test files, relative to the repository, or Go packages whose results are needed. Others may run too. */
  files?: string[];
  /** Changed files. A runner that can tell which tests depend on them runs only those. */
  affectedBy?: string[];
}

const ENV = {
  CI: 'true',
  // A task runner's cache would replay a run's output without running its tests.
  TURBO_FORCE: 'true',
  TURBO_REMOTE_CACHE_READ_ONLY: 'true',
  NX_SKIP_NX_CACHE: 'true',
  WIREIT_CACHE: 'none',
};

/** How deeply scripts with `&&` may call one another and still have their parts run one by one. */
const MAX_CHAIN_DEPTH = 3;

/** Runs a test command with fail-fast and watch modes off, and returns the result of each test. */
export async function runTests(checkout: Checkout, tests: TestCommand, signal: AbortSignal): Promise<TestRun> {
  const { command, files } = tests;
  if (expectsFailure(command)) return runPlainly(checkout, tests, signal);
  const run = await runEveryPart(checkout, { ...tests, files: files?.length ? files : undefined }, signal);
  if (!files || !run.isSelection || run.problem?.kind === 'timed_out') return run;
  // A file with no results may be a helper or a fixture, which any test can depend on.
  if (files.every((file) => run.tests.some((test) => unitOf(test) === file))) return run;
  const whole = await runEveryPart(checkout, { ...tests, files: undefined }, signal);
  return { ...whole, seconds: run.seconds + whole.seconds };
}

async function runPlainly(
  checkout: Checkout,
  { command, cwd, timeoutSeconds }: TestCommand,
  signal: AbortSignal,
): Promise<TestRun> {
  const { timedOut, ...result } = await checkout.run({ command, cwd, timeoutSeconds, env: ENV }, signal);
  const problem: TestRun['problem'] = timedOut
    ? { kind: 'timed_out', message: `It was stopped after ${timeoutSeconds} s.` }
    : {
        kind: 'incomplete',
        message: `It exited with ${result.exitCode}. A command with \`!\` gives no results by test.`,
      };
  return { ...result, tests: [], source: 'none', ...(result.exitCode !== 0 && { problem }) };
}

/** Runs the command, and runs it again if a script such as npm's stopped at `&&`, now with that script's parts split. */
async function runEveryPart(checkout: Checkout, tests: TestCommand, signal: AbortSignal): Promise<TestRun> {
  const chains: string[] = [];
  let earlier: TestRun | undefined;
  for (let depth = 0; ; depth++) {
    const { run, failedChains } = await runOnce(checkout, tests, chains, signal);
    const seconds = run.seconds + (earlier?.seconds ?? 0);
    // A command that passes only at the second attempt has still failed.
    if (earlier && run.exitCode === 0) return { ...earlier, seconds };
    const more = failedChains.filter((chain) => !chains.includes(chain) && splitChain(chain, '', true) !== undefined);
    const isLast = run.problem?.kind === 'timed_out' || depth === MAX_CHAIN_DEPTH;
    earlier = { ...run, seconds };
    if (isLast || more.length === 0) return earlier;
    chains.push(...more);
  }
}

async function runOnce(
  checkout: Checkout,
  { command, cwd, timeoutSeconds, report, files, affectedBy }: TestCommand,
  chains: string[],
  signal: AbortSignal,
): Promise<{ run: TestRun; failedChains: string[] }> {
  const hooks = await installHooks(checkout, { command, files, affectedBy, chains });
  const result = await checkout.run({ command: hooks.command, cwd, timeoutSeconds, env: ENV }, signal);
  const { failedChains, usedMaven, startedAt, ...observed } = await hooks.observe();
  const { output } = result;
  const folder = cwd ? `${cwd}/` : '';

  const readFresh = async (glob: string): Promise<Report | undefined> => {
    const fresh = (await checkout.readFiles(glob)).filter(({ modifiedAt }) => modifiedAt >= startedAt);
    const reports = fresh.map((file) => readJunit(file, cwd ? `${checkout.root}/${cwd}` : checkout.root));
    const [tests, gaps] = [reports.flatMap((each) => each.tests), reports.flatMap((each) => each.gaps)];
    return fresh.length > 0 ? { tests, gaps } : undefined;
  };
  const unwritten = { tests: [], gaps: [`The command did not write its report, ${report}.`] };
  const named = report === undefined ? undefined : ((await readFresh(folder + report)) ?? unwritten);
  const maven =
    usedMaven || showsMaven(command, output)
      ? readMaven(
          (await readFresh(MAVEN_REPORTS)) ?? { tests: [], gaps: [] },
          output,
          await checkout.readFiles('**/pom.xml'),
        )
      : undefined;

  const scriptFiles = await Promise.all(
    shellScriptsIn(command, output).map((path) => checkout.readFiles(folder + path)),
  );
  const scripts = [
    ...(splitChain(command, '') === undefined ? [command] : []),
    ...failedChains,
    ...scriptFiles.flat().map(({ text }) => text),
  ];
  const places = { root: checkout.root, scratch: checkout.scratch };
  const run = testRunOf({ command, result, places, ...observed, scripts, maven, named });
  return { run, failedChains: result.exitCode === 0 ? [] : failedChains };
}
