import type { StepContext } from '../../../engine/step-context';
import { UserError } from '../../../lib/user-error';
import { hasPassed } from '../../proof/model/compare-runs';
import { isMissing } from '../../proof/model/judge-command';
import { isFailed, isPassed, whyUnusable } from '../../proof/model/match-tests';
import { partOf, unitsOf } from '../../proof/model/some-tests';
import { LOCK_FILE } from '../../proof/model/split/package-json';
import { checkJob, type Job } from '../../proof/run/experiments';
import type { TestRun } from '../../proof/schema/test-run';
import type { ProofPlace } from '../schema/rehearsal';
import { type Attempt, onStartingTree } from './attempt';
import { saveIgnored } from './open-checkout';

const LACKS_A_PACKAGE =
  /Cannot find (module|package)|No module named|MODULE_NOT_FOUND|(Failed to|Could not|Can't) resolve/i;

interface Rehearsing {
  /** The results with only the ignored files that the project names. */
  first: Attempt;
  /** The files of the starting tree. */
  paths: string[];
  attemptAt: (place: ProofPlace) => Promise<Attempt>;
}

/** A command that should pass on the starting tree, and its result there. */
interface Tried {
  job: Job;
  run: TestRun;
}

/**
 * Some projects work only with ignored files that they do not name, such as `.env` or hand-installed packages. A checkout
 * with all of those proves less, so it is taken only if it mends something.
 */
export async function withAllIgnoredIfBetter(
  context: StepContext,
  rehearsing: Rehearsing,
  signal: AbortSignal,
): Promise<Attempt> {
  const { first, attemptAt } = rehearsing;
  const { base, place, hasFailedInstall } = first;
  const failed = triedIn(first).filter(({ run }) => !hasPassed(run) && run.problem?.kind !== 'no_tests');
  if (place.kind === 'folder' || !(hasFailedInstall || (await mayHelp(context, rehearsing, failed)))) return first;
  const all = await saveIgnored(context, base, true);
  if (all.kind === 'folder') return first;
  const tryAll = async (): Promise<Attempt | undefined> => {
    if (hasFailedInstall) return attemptAt({ ...all, skipsInstall: true });
    const mending = await placeThatMends(context, { first, all, failed }, signal);
    return mending && attemptAt(mending);
  };
  const second = await tryAll().catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
  });
  if (second && !second.hasFailedInstall) {
    const [before, after] = [passesIn(triedIn(first)), passesIn(triedIn(second))];
    // A failed install fails every proof, so it is enough that the commands work as well without it.
    if (after > before || (hasFailedInstall && after === before && after > 0)) return second;
  }
  const restored = await saveIgnored(context, base);
  return restored.kind === 'checkout' && restored.digest === place.digest ? first : attemptAt(restored);
}

/** The owner's packages cannot help if the install has made them from a lock file, and no failure asks for another. */
async function mayHelp({ session }: StepContext, { first, paths }: Rehearsing, failed: Tried[]): Promise<boolean> {
  if (failed.length === 0) return false;
  const { home, mission } = session;
  const { hasPackages, hasOthers } = await home.unnamedIgnored({ base: first.base, copy: mission.options.copy });
  const isLocked =
    first.plan.install !== undefined && paths.some((path) => LOCK_FILE.test(path) || /(uv|poetry)\.lock$/.test(path));
  const lacksPackage = ({ job, run }: Tried): boolean =>
    isMissing(run) || LACKS_A_PACKAGE.test(run.output) || (job.kind === 'test' && whyUnusable(run) !== undefined);
  return hasOthers || (hasPackages && (!isLocked || failed.some(lacksPackage)));
}

/**
 * Tries only what failed with all of the ignored files, and returns that place if more passes there. A test that then
 * passes may just be flaky, so it is given another chance without those files.
 */
async function placeThatMends(
  context: StepContext,
  { first, all, failed }: { first: Attempt; all: ProofPlace; failed: Tried[] },
  signal: AbortSignal,
): Promise<ProofPlace | undefined> {
  const { base, plan } = first;
  const mendedAt = (place: ProofPlace, tried: Tried[], attempt: number): Promise<Tried[]> =>
    onStartingTree(context, { base, place, plan }, signal, async (experiments) => {
      const mended: Tried[] = [];
      for (const { job, run } of tried) {
        const files = hasSomeFailures(run) ? unitsOf(run.tests.filter(isFailed)) : undefined;
        const again = await experiments.run('baseline', job, { files, attempt });
        const [before, after] = files ? [partOf(run, files), partOf(again, files)] : [run, again];
        if (passesIn([{ run: after }]) > passesIn([{ run: before }])) mended.push({ job, run });
      }
      return mended;
    });
  const mended = await mendedAt(all, failed, 0);
  if (mended.length === 0) return undefined;
  if (!mended.every(({ run }) => hasSomeFailures(run))) return all;
  const named = await saveIgnored(context, base);
  if (named.kind === 'folder') return all;
  if ((await mendedAt(named, mended, 1)).length === mended.length) return undefined;
  const again = await saveIgnored(context, base, true);
  return again.kind === 'checkout' ? again : undefined;
}

/** Whether a run names its failed tests, and others pass. */
function hasSomeFailures(run: TestRun): boolean {
  return run.tests.some(isFailed) && whyUnusable(run) === undefined;
}

function triedIn({ plan, commands, checks }: Attempt): Tried[] {
  return [
    ...commands.map(({ command, run }) => ({ job: command, run })),
    ...checks.flatMap(({ assertion, run }) =>
      assertion.kind === 'keep' ? { job: checkJob(assertion, plan), run } : [],
    ),
  ];
}

function passesIn(tried: Pick<Tried, 'run'>[]): number {
  return tried.reduce((sum, { run }) => sum + Number(hasPassed(run)) + run.tests.filter(isPassed).length, 0);
}
