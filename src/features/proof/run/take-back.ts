import type { Snapshot } from '../../../core/snapshot';
import type { Checkout } from '../../../platform/workspace/checkout/checkout';
import type { ProofTrees } from '../../../platform/workspace/checkout/trees';
import { hasPassed } from '../model/compare-runs';
import { chooseHunks, findHunks, mayHaveHunks } from '../model/hunks/find-hunks';
import { judgeHunk } from '../model/hunks/judge-hunk';
import { withoutHunk } from '../model/hunks/place';
import type { Hunk, HunkResult } from '../schema/hunk';
import type { ProofPlan, SplitChange } from '../schema/proof';
import { checkJob, Experiments, type Job, type RunLog } from './experiments';

const MAX_HUNKS = 5;
const MAX_FILES = 20;
/** Code may loop for ever without a hunk. It is stopped once it has taken this many times as long as usual. */
const SLOWDOWN = 4;
const MIN_TIMEOUT_SECONDS = 30;

export interface TakeBackRequest {
  tree: Snapshot;
  /** Its assertions' checks count among the nearest tests. */
  plan: ProofPlan;
  /** The test files that changed along with the hunk. */
  tests: string[];
  /** The names of the tests on the starting tree. */
  oldTests: ReadonlySet<string>;
  trees: ProofTrees;
  checkout: Checkout;
  log: RunLog;
  /** The time that the runs may take together. */
  seconds: number;
  /** The seconds that a command took when it last ran. */
  timings: ReadonlyMap<string, number>;
  /** Leaves out the whole suite, for a hunk that it has missed before. */
  isNearestOnly?: boolean;
}

interface Attempt {
  job: Job;
  files?: string[];
  isSuite: boolean;
}

/** Picks a handful of a change's hunks of source. */
export async function hunksToTry(
  trees: ProofTrees,
  { trees: { baseline, final }, changed, tests }: SplitChange,
  isWanted: (path: string) => boolean,
): Promise<Hunk[]> {
  // A Rust file holds its own tests.
  const isSource = (path: string): boolean => !tests.includes(path) || /(^|\/)src\/.*(?<!tests?)\.rs$/.test(path);
  const byFile: Hunk[][] = [];
  for (const path of changed
    .filter((each) => isWanted(each) && mayHaveHunks(each) && isSource(each))
    .slice(0, MAX_FILES)) {
    const [before, after] = [await trees.read(baseline, path), await trees.read(final, path)];
    if (after !== undefined) byFile.push(findHunks(path, before ?? '', after));
  }
  return chooseHunks(byFile, MAX_HUNKS);
}

/**
 * Takes one hunk back and runs tests until one fails: the checks, the changed test files, and then the whole suite if
 * there is time. The tree itself is run only to explain a failure.
 */
export async function takeBack(hunk: Hunk, request: TakeBackRequest, signal: AbortSignal): Promise<HunkResult> {
  const { tree, plan, trees, checkout, log, seconds, timings } = request;
  const deadline = AbortSignal.timeout(Math.ceil(Math.min(seconds, plan.timeoutSeconds) * 1000));
  const startedAt = performance.now();
  const red = await trees.withTexts(tree, {
    [hunk.path]: withoutHunk((await trees.read(tree, hunk.path)) ?? '', hunk),
  });
  const setting = { checkout, plan, trees: { final: tree, red }, log, signal: AbortSignal.any([signal, deadline]) };
  const experiments = new Experiments({ ...setting, usedOnce: 'red' });
  const ran: string[] = [];
  let hasRunChangedTests = request.tests.length === 0;
  const suitesLeft = new Set(plan.commands.filter(({ kind }) => kind === 'test').map(({ command }) => command));
  try {
    if (await breaksBuild(experiments)) return { outcome: 'unknown' };
    for (const { job, files, isSuite } of attemptsOf(request)) {
      const usual = timings.get(job.command);
      const left = seconds - (performance.now() - startedAt) / 1000;
      if ((isSuite && !suitesLeft.has(job.command)) || (!files && (usual ?? 0) > left)) continue;
      const timeoutSeconds = Math.min(job.timeoutSeconds, MIN_TIMEOUT_SECONDS + SLOWDOWN * (usual ?? Infinity));
      const without = await experiments.run('red', { ...job, timeoutSeconds }, { files });
      const outcome = hasPassed(without)
        ? 'unpinned'
        : judgeHunk(without, await experiments.run('final', job, { files }));
      setting.signal.throwIfAborted();
      if (outcome === undefined) continue;
      if (outcome !== 'unpinned') return { outcome };
      // A new test that is skipped on this machine may well pin the hunk.
      if (without.tests.some(({ name, outcome }) => outcome === 'skipped' && !request.oldTests.has(name)))
        return { outcome: 'unknown' };
      ran.push(...(without.isSelection && files ? files : [job.command]));
      hasRunChangedTests ||= isSuite;
      if (isSuite && !without.isSelection) suitesLeft.delete(job.command);
    }
  } catch (error) {
    if (signal.aborted || !deadline.aborted) throw error;
  }
  // The tests that changed with the hunk are the likeliest to pin it.
  if (ran.length === 0 || !hasRunChangedTests) return { outcome: 'unknown' };
  return { outcome: 'unpinned', ...(suitesLeft.size > 0 && { onlyRan: [...new Set(ran)] }) };
}

async function breaksBuild(experiments: Experiments): Promise<boolean> {
  const { built, failedInstall } = await experiments.prepare('red');
  return failedInstall !== undefined || [...built.values()].some(({ result }) => result.exitCode !== 0);
}

function attemptsOf({ plan, tests, isNearestOnly }: TakeBackRequest): Attempt[] {
  const suites = plan.commands.filter(({ kind }) => kind === 'test');
  // Development may be using the services' ports.
  const checks = plan.assertions.filter(
    ({ check, usesServices }) => check && !usesServices && !suites.some(({ command }) => command === check),
  );
  return [
    // The checks come first, since their results on the tree itself are usually in the log.
    ...checks.map((check) => ({ job: checkJob(check, plan), isSuite: false })),
    ...(tests.length > 0 ? suites.map((job) => ({ job, files: tests, isSuite: true })) : []),
    ...(isNearestOnly ? [] : suites.map((job) => ({ job, isSuite: true }))),
  ];
}
