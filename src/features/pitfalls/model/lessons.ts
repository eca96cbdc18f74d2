import { type Evidence, type Failure, runKey, succeeded } from '../../../core/evidence';
import { activeSlices, type Mission, type Slice } from '../../../core/mission';
import { totalUsage } from '../../../core/spending/budget';
import type { Lesson } from '../schema/state';

/**
 * A lesson costs up to about 3,000 tokens, so these limits hold lessons after the first two to 1% of a mission's
 * tokens.
 */
const FIRST_LESSONS = 2;
const TOKENS_FOR_A_LESSON = 300_000;
const MAX_LESSONS = 20;
/** A single failure before a pass is normal when the test is written first, so it produces no lesson. */
const MIN_FAILED_RUNS = 2;

type LessonSource = Omit<Lesson, 'id' | 'isDue'>;

/** Returns at most one lesson, so that Master can recognise a repeat of a lesson recorded just before it. */
export function dueLessons({ halt, pitfalls: { lessons } }: Mission): string[] {
  const next = halt ? undefined : lessons.find(({ isDue }) => isDue);
  return next ? [next.id] : [];
}

/** Queues a lesson for Master to record, if the mission's token use so far allows another. */
export function addLesson(mission: Mission, source: LessonSource | undefined): void {
  if (!source) return;
  const { inputTokens, outputTokens } = totalUsage(mission);
  const earned = FIRST_LESSONS + Math.floor((inputTokens + outputTokens) / TOKENS_FOR_A_LESSON);
  if (mission.pitfalls.lessons.length >= Math.min(earned, MAX_LESSONS)) return;
  mission.pitfalls.lessons.push({ ...source, id: `L${source.slice.slice(1)}`, isDue: true });
}

/** Finds a failure that the slice just finished overcame. Fix slices are left to `lessonOfValidation`. */
export function lessonOfSlice(mission: Mission): LessonSource | undefined {
  const slice = mission.slices.at(-1);
  if (slice?.handoff?.outcome !== 'done' || mission.fixes.has(slice.feature)) return undefined;
  const failures = slice.refusals.flatMap((refusal) => refusal.failures).filter(teaches);
  if (failures.length === 0 || mission.pitfalls.hasUnfixedRefusal) return lessonOfCommand(slice);
  const runs = runsOf(mission, failures);
  const trees = runs[0] && { before: slice.before, mistake: runs[0].snapshot, fix: slice.handoff.after };
  return { slice: slice.id, failures, runs, trees };
}

/** Finds the command with the longest run of failures that ended in a pass. */
function lessonOfCommand({ id, before, commands }: Slice): LessonSource | undefined {
  const streaks = new Map<string, Evidence[]>();
  let worst: LessonSource | undefined;
  for (const run of commands) {
    const runs = streaks.get(runKey(run)) ?? [];
    const last = runs.at(-1);
    streaks.set(runKey(run), succeeded(run) ? [] : [...runs, run]);
    if (!succeeded(run) || !last || runs.length < (worst?.runs.length ?? MIN_FAILED_RUNS)) continue;
    worst = { slice: id, failures: [], runs, trees: { before, mistake: last.snapshot, fix: run.snapshot } };
  }
  return worst;
}

/** If a validation has just passed after a failed one, returns the failures that the last fix slice overcame. */
export function lessonOfValidation(mission: Mission): LessonSource | undefined {
  const [failed, passed] = mission.validation.history.filter(({ end }) => end).slice(-2);
  const fix = activeSlices(mission).findLast(
    ({ feature }) => mission.fixes.has(feature) && !mission.review.fixups.has(feature),
  );
  if (!failed?.end?.failures.length || passed?.end?.failures.length !== 0 || !fix || !mission.validation.baseline)
    return undefined;
  const failures = mission.fixes.get(fix.feature)?.filter(teaches) ?? [];
  const isNew = !mission.pitfalls.lessons.some(({ slice }) => slice === fix.id);
  if (!isNew || failures.length === 0 || fix.handoff.changes.length === 0 || failed.snapshot === passed.snapshot)
    return undefined;
  const trees = { before: mission.validation.baseline.snapshot, mistake: fix.before, fix: fix.handoff.after };
  return { slice: fix.id, failures, runs: runsOf(mission, failures), trees };
}

/** A broken rule is already a known lesson, and a doubt was never shown to be a mistake, so neither produces one. */
function teaches({ kind }: Failure): boolean {
  return kind !== 'rule' && kind !== 'doubt';
}

function runsOf({ evidence }: Mission, failures: Failure[]): Evidence[] {
  return [...new Set(failures.flatMap((failure) => failure.evidence))].flatMap((id) => evidence.get(id) ?? []);
}
