import { ownChecks, projectChecks } from '../../../core/checks';
import { activeSlices, assertDefined, featureById, type FinishedSlice } from '../../../core/mission';
import { secretsOf } from '../../../core/scope';
import type { Session } from '../../../engine/session';
import type { StepContext } from '../../../engine/step-context';
import { messageOf } from '../../../lib/user-error';
import { treesOf } from '../../../platform/workspace/checkout/through-workspace';
import { lineOfHunk, splitLines } from '../../proof/model/hunks/place';
import type { RunLog } from '../../proof/run/experiments';
import { splitChange } from '../../proof/run/split-change';
import { hunksToTry, takeBack } from '../../proof/run/take-back';
import { Hunk } from '../../proof/schema/hunk';
import type { Run } from '../../proof/schema/proof';
import { watchOthers } from '../../scope/run/shell/quiet';
import { secondsForHunks, unpinnedHunks } from '../model/hunks';
import { planFor, withCheckout } from './checkout';
import { inTurn } from './checkout-turns';
import { hasNewFailure, runLogOf, storedRun } from './run-log';

/** Less time than this is not worth opening the checkout for. */
const MIN_SECONDS = 1;

/** What has been learnt so far about one slice's tree. */
interface Round {
  slice: FinishedSlice;
  lines: Record<string, number | null>;
  runs: Run[];
}

/** Takes back a handful of a slice's hunks, one at a time. An error ends this step, and never pauses the mission. */
export async function takeBackHunks(context: StepContext, id: string, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const slice = assertDefined(
    activeSlices(session.mission).find((each) => each.id === id),
    `slice ${id}`,
  );
  const round: Round = { slice, lines: {}, runs: [] };
  const error = await tryHunks(context, round, signal).then(() => undefined, messageOf);
  signal.throwIfAborted();
  const isFailing =
    slice.handoff.outcome !== 'done' ||
    round.runs.some((run) => run.tree === slice.handoff.after && hasNewFailure(session, run));
  session.record({ type: 'hunks_finished', slice: id, lines: round.lines, isFailing, error });
}

async function tryHunks(context: StepContext, round: Round, signal: AbortSignal): Promise<void> {
  const { session } = context;
  const { mission } = session;
  const { slice, lines } = round;
  const { after: tree, changes, outcome } = slice.handoff;
  const { tried } = mission.validation.hunks;
  const trees = treesOf(session.home);
  const suites = projectChecks(mission.plan.project).filter(({ subject }) => subject.startsWith('test'));
  const checks = [...suites, ...ownChecks(mission, featureById(mission, slice.feature))];
  const { snapshot: start, runs } = assertDefined(mission.validation.baseline, 'baseline');
  const plan = await planFor(context, { base: start, tree, checks }, signal);
  await followHunks(session, round);
  const split = await inTurn(session, () => splitChange(trees, slice.before, tree, plan));
  const tests = split.tests.filter((path) => !split.deletedTests.includes(path));
  if (!split.hadTests && split.tests.length === 0) return;

  const before = [...runs.values()].flatMap(({ id }) => storedRun(session.store, id)?.result.tests ?? []);
  const oldTests = new Set(before.map(({ name }) => name));
  const request = {
    tree,
    plan,
    tests,
    oldTests,
    trees,
    log: logOf(context, round),
    timings: mission.validation.timings,
  };
  const attempt = (id: string, hunk: Hunk, use: 'new' | 'again'): Promise<boolean> =>
    inTurn(session, async () => {
      const [seconds, startedAt] = [secondsForHunks(mission, use), performance.now()];
      if (seconds < MIN_SECONDS) return false;
      const found = await withCheckout(context, start, signal, (checkout) =>
        takeBack(hunk, { ...request, checkout, seconds, isNearestOnly: use === 'again' }, signal),
      );
      // What missed the hunk before still does, unless it is among the tests that changed.
      const result =
        use === 'again' && found.outcome === 'unpinned' && !tried.get(id)?.onlyRan ? { outcome: found.outcome } : found;
      session.record({
        type: 'hunk_tried',
        slice: slice.id,
        id,
        hunk,
        result,
        seconds: (performance.now() - startedAt) / 1000,
      });
      return true;
    });

  const outdated = tests.length > 0 ? unpinnedHunks(mission).filter((hunk) => hunk.slice !== slice.id) : [];
  const again = outdated.flatMap((hunk) =>
    lines[hunk.id] === null ? [] : { ...hunk, line: lines[hunk.id] ?? hunk.line },
  );
  // A hunk that may have got a test is no longer called unpinned, unless it is tried again.
  for (const { id } of again) lines[id] = null;
  for (const hunk of again) if (await attempt(hunk.id, Hunk.parse(hunk), 'again')) lines[hunk.id] = hunk.line;

  if (outcome !== 'done') return;
  const isSecret = secretsOf(mission.options.secrets);
  const isWanted = (path: string): boolean => !isSecret(path) && changes.some((each) => each.path === path);
  for (const hunk of await hunksToTry(trees, split, isWanted)) {
    const id = `${slice.id}:${hunk.path}:${hunk.line}`;
    if (!tried.has(id)) await attempt(id, hunk, 'new');
  }
}

/** Finds where the earlier hunks are in the files that the slice changed. */
async function followHunks({ mission, home }: Session, { slice, lines }: Round): Promise<void> {
  const earlier = [...mission.validation.hunks.tried.values()].filter((hunk) => hunk.slice !== slice.id);
  for (const { path } of slice.handoff.changes) {
    const hunks = earlier.filter((hunk) => hunk.path === path);
    const file = hunks.length > 0 ? splitLines((await treesOf(home).read(slice.handoff.after, path)) ?? '') : [];
    for (const hunk of hunks) lines[hunk.id] = lineOfHunk(file, hunk) ?? null;
  }
}

/**
 * Reuses the mission's runs, and adds to its evidence only those that a validation could reuse: whole runs on the slice's
 * own tree. A failure without a hunk is no failure of the work.
 */
function logOf(context: StepContext, { runs }: Round): RunLog {
  const recorded = runLogOf(context);
  const keep = (run: Run): Run => {
    if (!runs.includes(run)) runs.push(run);
    return run;
  };
  return {
    find(key) {
      const run = runs.find((each) => each.key === key) ?? recorded.find(key);
      return run && keep(run);
    },
    async record(experiment, wanted, execute, signal) {
      const isEvidence = experiment === 'final' && !wanted.files;
      if (isEvidence) return keep(await recorded.record(experiment, wanted, execute, signal));
      return keep((await watchOthers(context.session, execute)).result);
    },
  };
}
