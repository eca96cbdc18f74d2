import { type Evidence, type Failure, runKey, succeeded } from '../../../core/evidence';
import { activeSlices, type Mission, type Slice } from '../../../core/mission';
import { totalUsage } from '../../../core/spending/budget';
import type { Lesson } from '../schema/state';

/** A lesson takes up to about 3,000 tokens, so those after the first few take 1% of a mission's at most. */
const FIRST_LESSONS = 2;
const TOKENS_FOR_A_LESSON = 300_000;
const MAX_LESSONS = 20;
/** One failure before a pass is the ordinary way of a test that is written first. */
const MIN_FAILED_RUNS = 2;

type Overcome = Omit<Lesson, 'id' | 'isDue'>;

export function addLesson(mission: Mission, overcome: Overcome | undefined): void {
  if (!overcome) return;
  const { inputTokens, outputTokens } = totalUsage(mission);
  const earned = FIRST_LESSONS + Math.floor((inputTokens + outputTokens) / TOKENS_FOR_A_LESSON);
  if (mission.pitfalls.lessons.length >= Math.min(earned, MAX_LESSONS)) return;
  mission.pitfalls.lessons.push({ ...overcome, id: `L${overcome.slice.slice(1)}`, isDue: true });
}

/** What the slice that has just finished overcame. A fix is left to the validation that it is to clear. */
export function lessonOfSlice(mission: Mission): Overcome | undefined {
  const slice = mission.slices.at(-1);
  if (slice?.handoff?.outcome !== 'done' || mission.fixes.has(slice.feature)) return undefined;
  const failures = slice.refusals.flatMap((refusal) => refusal.failures).filter(teaches);
  if (failures.length === 0 || mission.pitfalls.hasUnfixedRefusal) return lessonOfCommand(slice);
  const runs = runsOf(mission, failures);
  const trees = runs[0] && { before: slice.before, mistake: runs[0].snapshot, fix: slice.handoff.after };
  return { slice: slice.id, failures, runs, trees };
}

/** The command that failed most often before it passed. */
function lessonOfCommand({ id, before, commands }: Slice): Overcome | undefined {
  const streaks = new Map<string, Evidence[]>();
  let worst: Overcome | undefined;
  for (const run of commands) {
    const runs = streaks.get(runKey(run)) ?? [];
    const last = runs.at(-1);
    streaks.set(runKey(run), succeeded(run) ? [] : [...runs, run]);
    if (!succeeded(run) || !last || runs.length < (worst?.runs.length ?? MIN_FAILED_RUNS)) continue;
    worst = { slice: id, failures: [], runs, trees: { before, mistake: last.snapshot, fix: run.snapshot } };
  }
  return worst;
}

/** What the fixes before the validation that has just passed overcame. */
export function lessonOfValidation(mission: Mission): Overcome | undefined {
  const [failed, passed] = mission.validation.history.filter(({ end }) => end).slice(-2);
  const fix = activeSlices(mission).findLast(({ feature }) => mission.fixes.has(feature));
  if (!failed?.end?.failures.length || passed?.end?.failures.length !== 0 || !fix || !mission.validation.baseline)
    return undefined;
  const failures = mission.fixes.get(fix.feature)?.filter(teaches) ?? [];
  const isNew = !mission.pitfalls.lessons.some(({ slice }) => slice === fix.id);
  if (!isNew || failures.length === 0 || fix.handoff.changes.length === 0 || failed.snapshot === passed.snapshot)
    return undefined;
  const trees = { before: mission.validation.baseline.snapshot, mistake: fix.before, fix: fix.handoff.after };
  return { slice: fix.id, failures, runs: runsOf(mission, failures), trees };
}

/** A broken rule is a lesson that was learnt already, and a doubt was never shown to be a mistake. */
function teaches({ kind }: Failure): boolean {
  return kind !== 'rule' && kind !== 'doubt';
}

function runsOf({ evidence }: Mission, failures: Failure[]): Evidence[] {
  return [...new Set(failures.flatMap((failure) => failure.evidence))].flatMap((id) => evidence.get(id) ?? []);
}
