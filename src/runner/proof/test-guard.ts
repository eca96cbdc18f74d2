import { type Evidence, type Failure, runKey, type Trial } from '../../domain/evidence';
import { type Mission, sure } from '../../domain/mission';
import { fenceOf, secretsOf } from '../../domain/scope';
import type { Snapshot } from '../../domain/snapshot';
import { plural, someOf } from '../../domain/text';
import { firstTree } from '../../domain/threads/state';
import { allTrials, outcomeOf } from '../../domain/trials';
import type { TextChange } from '../../formats/guards/text-change';
import { isTestPath, weakeningsIn } from '../../formats/guards/weakening';
import { termsOf } from '../../formats/plan/terms';
import { type TestResults, testsIn } from '../../formats/output/test-results';
import { outputOf } from '../../store/evidence-files';
import type { Session } from '../session';

const MAX_TEXT_BYTES = 1 << 20;
/** They say what a command such as `npm test` really runs, so they are read even when unchanged. */
const SCRIPTS = ['package.json', 'Makefile'];

/**
 * Every file that differs from the baseline, or from another tree, as text. `isOurs` is false for what the owner
 * changed. `unmerged` is the text that the baseline's commands ran on, if a branch that was brought in has changed it.
 */
export async function textChanges(
  { mission, workspace }: Session,
  to: Snapshot,
  from = sure(mission.baseline, 'baseline').snapshot,
): Promise<(TextChange & { isOurs: boolean; unmerged?: string })[]> {
  const isSecret = secretsOf(mission.options.secrets);
  const changed = (await workspace.changes(from, to)).map(({ path }) => path).filter((path) => !isSecret(path));
  const first = (from === mission.baseline?.snapshot && firstTree(mission)) || from;
  const merged =
    first === from ? [] : (await workspace.changes(first, from)).map(({ path }) => path).filter(isTestPath);
  const unmerged = merged.length > 0 ? await workspace.texts(first, merged, MAX_TEXT_BYTES) : [];
  const paths = [...new Set([...merged, ...changed, ...SCRIPTS])];
  const [befores, afters] = await Promise.all([from, to].map((tree) => workspace.texts(tree, paths, MAX_TEXT_BYTES)));
  return paths.map((path, index) => ({
    path,
    before: befores?.[index],
    after: afters?.[index],
    isOurs: mission.touched.has(path),
    unmerged: unmerged[index],
  }));
}

/** How the mission has made the baseline's tests easier to pass: in their files, and in what these runs show. */
export function weakenedTests(
  session: Session,
  changes: Awaited<ReturnType<typeof textChanges>>,
  runs: { trial: Trial; evidence: Evidence }[],
): { objections: Failure[]; testChanges: Failure[] } {
  const { mission } = session;
  const { testsMayChange } = termsOf(mission.plan);
  const standingOf = fenceOf({ allow: [], forbid: testsMayChange });
  const mayChange = (path: string): boolean => standingOf(path) === 'forbidden';
  const ours = changes.map((change) => (change.isOurs ? change : { ...change, before: change.after }));
  const commands = allTrials(mission).map(({ command, cwd }) => (cwd ? `cd ${cwd} && ${command}` : command));
  const inFiles = weakeningsIn(ours, commands).map(({ path, line, text }): Failure => ({
    kind: 'weakened',
    subject: path,
    line,
    text,
    evidence: [],
  }));
  // A test may vanish from a file that the plan lets change, or that the owner or a merged branch changed.
  const free = changes.flatMap((change) => {
    const { path, isOurs, before, after, unmerged } = change;
    if (unmerged !== undefined) return { ...change, before: unmerged };
    return before !== after && (!isOurs || mayChange(path)) ? change : [];
  });
  const distinct = new Map(runs.map((run) => [runKey(run.trial), run]));
  return {
    objections: [
      ...inFiles.filter(({ subject }) => !mayChange(subject)),
      ...[...distinct.values()].flatMap((run) => unseenTests(session, run, free) ?? []),
    ],
    testChanges: inFiles.filter(({ subject }) => mayChange(subject)),
  };
}

/** A run that fails is a failure already, and may have ended early. */
function unseenTests(
  { mission, store }: Session,
  { trial, evidence }: { trial: Trial; evidence: Evidence },
  free: TextChange[],
): Failure | undefined {
  const first = mission.baseline?.runs.get(runKey(trial));
  if (!first || outcomeOf(mission, trial, evidence) === 'failed') return undefined;
  const [before, now] = [testsIn(outputOf(store, first.id)), testsIn(outputOf(store, evidence.id))];
  const text = describeLoss(before, now, free, mayShrink(mission, free));
  return text === undefined ? undefined : { kind: 'weakened', subject: trial.subject, text, evidence: [evidence.id] };
}

/** Master may say that tests will change. That there may be fewer takes a person, who wrote or approved the plan. */
function mayShrink({ plan, given, touched, isUnread }: Mission, free: (TextChange & { unmerged?: string })[]): boolean {
  const owners = termsOf({ goal: plan.goal, contract: given.contract ? plan.contract : { text: '', assertions: [] } });
  const isTheOwners = !isUnread || owners.testsMayChange.length > 0;
  return free.some(
    ({ path, unmerged }) => isTestPath(path) && (isTheOwners || !touched.has(path) || unmerged !== undefined),
  );
}

function describeLoss(
  before: TestResults,
  now: TestResults,
  free: TextChange[],
  mayBeFewer: boolean,
): string | undefined {
  const ran = new Set([...now.passed, ...now.failed]);
  // A file that could not be loaded is named in place of its tests.
  const known = [...before.passed, ...before.failed.filter((name) => !/^\S+\.\w{1,4}$/.test(name))];
  const knownNames = new Set(known);
  const isFree = (name: string): boolean => {
    const title =
      name
        .split(/ > |::|[#./]/)
        .at(-1)
        ?.replace(/\[.*$/, '') || name;
    return free.some(({ path, before: text }) => name.includes(path) || text?.includes(title));
  };
  // A test that was put into another suite still runs, under a longer name.
  const newTitles = [...ran].filter((name) => !knownNames.has(name)).map((name) => name.split(' > ').at(-1));
  const isRegrouped = (name: string): boolean => {
    const index = newTitles.indexOf(name.split(' > ').at(-1));
    return index >= 0 && newTitles.splice(index, 1).length > 0;
  };
  // With a summary and no names, the output was cut or is terse, and only the counts can tell.
  const lost =
    ran.size === 0 && now.counts?.ran
      ? []
      : known.filter((name) => !ran.has(name) && !isRegrouped(name) && !isFree(name));
  if (lost.length > 0) return `${plural(lost.length, 'test')} of the baseline no longer ran: ${someOf(lost, 10, '; ')}`;
  const [had, has] = [before.counts?.ran ?? 0, now.counts?.ran ?? ran.size];
  return has < had && !mayBeFewer ? `${plural(had, 'test')} ran in the baseline, and now only ${has}` : undefined;
}
