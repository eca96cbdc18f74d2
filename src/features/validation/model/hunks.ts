import { projectChecks } from '../../../core/checks';
import type { NewEvent } from '../../../core/events';
import { activeSlices, type FinishedSlice, type Mission, openSlice } from '../../../core/mission';
import { milestonesOf } from '../../../core/plan';
import { addedFeature, openMilestone } from '../../../core/queue';
import { costCapOf, totalUsage } from '../../../core/spending/budget';
import { languageOf } from '../../../lib/source-tokens';
import { oneLine } from '../../../lib/text';
import { placeOfHunk } from '../../proof/model/hunks/place';
import { isTestPath } from '../../proof/model/split/test-paths';
import type { TriedHunk } from '../schema/hunks';

/** Even the shortest mission may spend this long, which is enough for a handful of quick runs. */
const MIN_SECONDS = 20;
/** The rest of the time is kept for trying hunks again once they have tests. */
const NEW_HUNKS_SHARE = 0.75;
/** Tests are asked for only while this much of each budget is left, so that they never make the mission pause. */
const SPARE_BUDGET = 0.5;
const SPARE_STEPS = 30;
const MAX_SENT = 30;

const TEST_REQUEST =
  'No test fails when one of these changes is taken back. Add a test that does, and leave the source as it is. Skip any that changes no behaviour, or that no test within the scope can reach.';

/** Returns the oldest slice whose hunks have still to be tried. That takes a clean checkout and a test command. */
export function sliceToTakeBack(mission: Mission): FinishedSlice | undefined {
  const { place, hunks } = mission.validation;
  if (place?.kind !== 'checkout' || mission.options.hunkShare === 0) return undefined;
  const slice = activeSlices(mission).find(
    ({ id, isLost, handoff }) =>
      !hunks.finished.has(id) && !isLost && handoff.changes.some(({ path }) => languageOf(path) ?? isTestPath(path)),
  );
  return slice && projectChecks(mission.plan.project).some(({ subject }) => subject.startsWith('test'))
    ? slice
    : undefined;
}

/** Returns the seconds left of `hunkShare`, which is a share of the time that the mission has otherwise worked. */
export function secondsForHunks({ options, spent, validation }: Mission, use: 'new' | 'again'): number {
  const [worked, used] = [spent.milliseconds / 1000, validation.hunks.seconds];
  const allowed = Math.max(MIN_SECONDS, options.hunkShare * (worked - used));
  const left = allowed * (use === 'new' ? NEW_HUNKS_SHARE : 1) - used;
  return Math.min(left, options.hunkShare * (options.maxMinutes * 60 - worked));
}

/** Returns the hunks of the present work that are known to be pinned by a test, or known not to be. */
export function decidedHunks({ slices, validation }: Mission): TriedHunk[] {
  const undone = new Set(slices.filter((slice) => slice.undone).map(({ id }) => id));
  return [...validation.hunks.tried.values()].filter(
    ({ outcome, slice }) => outcome !== 'unknown' && !undone.has(slice),
  );
}

export function unpinnedHunks(mission: Mission): TriedHunk[] {
  return decidedHunks(mission).filter(({ outcome }) => outcome === 'unpinned');
}

function unsentHunks(mission: Mission): TriedHunk[] {
  return unpinnedHunks(mission)
    .filter(({ isSent }) => !isSent)
    .slice(0, MAX_SENT);
}

/** Whether Development's open assignment only asks for tests, which the mission can do without. */
export function isAddingTests(mission: Mission): boolean {
  const { feature } = mission.validation.hunks;
  return feature !== undefined && openSlice(mission)?.feature === feature;
}

/**
 * Returns the event that asks for tests, in a slice of their own so that they land in no other feature's commit. That
 * happens once in a mission, before its last review, so that the review need not be made twice.
 */
export function dueTestRequest(mission: Mission): NewEvent | undefined {
  const { feature: asked, isFailing } = mission.validation.hunks;
  const [milestone, hunks] = [openMilestone(mission), unsentHunks(mission)];
  if (asked !== undefined || isFailing || hunks.length === 0 || milestone === undefined) return undefined;
  // A mission that promises no new behaviour is expected to have changes that no test can tell apart.
  const isRefactoring = mission.plan.contract.assertions.every(({ kind }) => kind === 'keep');
  if (isRefactoring || !hasRoomForTests(mission)) return undefined;
  const feature = {
    ...addedFeature(mission, 'tests', milestone, TEST_REQUEST),
    expectedBehavior: hunks.map(describeHunk),
  };
  return { type: 'tests_requested', hunks: hunks.map(({ id }) => id), feature };
}

/** Whether no planned work follows the validation that is next. */
export function isAtLastMilestone(mission: Mission): boolean {
  const open = openMilestone(mission);
  return milestonesOf(mission.plan.features).every((each) => each === open || mission.validation.sealed.has(each));
}

function hasRoomForTests(mission: Mission): boolean {
  const { options, spent, plan, development } = mission;
  const { inputTokens, outputTokens, cost = 0 } = totalUsage(mission);
  const used = [
    spent.milliseconds / 60_000 / options.maxMinutes,
    (inputTokens + outputTokens) / options.maxTokens,
    cost / (costCapOf(mission) ?? Infinity),
  ];
  const mayWriteTests = plan.goal.scope.allow.length === 0 || [...development.touched].some(isTestPath);
  const hasBudget = options.maxSteps - spent.steps >= SPARE_STEPS && Math.max(...used) <= 1 - SPARE_BUDGET;
  return options.maxFixRounds > 0 && mayWriteTests && hasBudget;
}

/** Describes an unpinned hunk for Development. */
function describeHunk(hunk: TriedHunk): string {
  const { kind, lines, reverted, onlyRan } = hunk;
  const quoted = (code: string[]): string => `\`${oneLine(code.join(' ').trim(), 120)}\``;
  const what = {
    edit: quoted(lines),
    function: `the body of ${quoted(lines)}`,
    removal: `the removal of ${quoted(reverted.slice(0, -1))}`,
  }[kind];
  return `${placeOfHunk(hunk)}: ${what}${onlyRan ? ' (the whole suite was not run, so skip this if another test covers it)' : ''}`;
}
