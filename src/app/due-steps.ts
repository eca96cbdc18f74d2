import { tooManyDrops } from '../addons/remote/schema/state';
import { dueFix } from '../addons/threads/model/due-fix';
import { sliceToCalibrate } from '../core/calibration';
import type { NewEvent } from '../core/events';
import { describeFailure } from '../core/evidence';
import { type Mission, openSlice, openValidation } from '../core/mission';
import { currentFeature, openMilestone, overlappedValidation } from '../core/queue';
import { spentTime } from '../core/spending/budget';
import { dueInContext } from '../features/context/model/due';
import { awaitsMilestoneHooks, dueHooks } from '../features/hooks/model/due';
import { dueLessons } from '../features/pitfalls/model/lessons';
import { mayFollowFromMessage } from '../features/planning/model/draft-fold';
import { dueFixup } from '../features/review/model/fixups';
import { hasOrphans } from '../features/scope/schema/jobs/state';
import { dueJudgement, nextRecovery } from '../features/supervision/model/patrol/escalation';
import { parkedObstacle } from '../features/supervision/model/patrol/parking';
import { dueTestRequest, isAtLastMilestone, sliceToTakeBack } from '../features/validation/model/hunks';
import { awaitsInspections } from '../features/validation/model/overlap';
import { remedyFor, sentBackFix } from '../features/validation/model/remedy';
import { dueReversal } from '../features/validation/model/reversals';
import { isLeftToYes } from './questions';

/** The most slices that Acceptance reviews at once when it has fallen behind. */
const MAX_INSPECTIONS = 3;

/**
 * A unit of work that the reconciler runs. A `decide` step only records its event. A `validate` step whose `milestone`
 * is null is the gate.
 */
export type Step =
  | { kind: 'decide'; event: NewEvent }
  | {
      kind: 'plan' | 'rehearse' | 'approve' | 'baseline' | 'settle' | 'reach' | 'compact' | 'check_context' | 'recover';
    }
  | { kind: 'slice'; feature: string }
  | { kind: 'inspect' | 'take_back'; slice: string }
  | { kind: 'draft_amendment'; trouble: string }
  | { kind: 'patrol'; cause: 'suspicion' | 'interval' }
  | { kind: 'hook' | 'learn'; id: string }
  | { kind: 'validate'; milestone: string | null };

/**
 * Returns the steps that should be running now. The reconciler asks after every event and on a timer, so starting,
 * continuing and resuming a mission all go through this one function.
 */
export function dueSteps(mission: Mission, now: number): Step[] {
  if (mission.threads.discarded !== undefined) return [];
  if (mission.remote.offline) return offlineSteps(mission);
  return [
    ...workSteps(mission, now),
    ...dueHooks(mission, now).map((id): Step => ({ kind: 'hook', id })),
    ...dueLessons(mission).map((id): Step => ({ kind: 'learn', id })),
  ];
}

/**
 * True for the steps that share Development's conversation. When another of them becomes due, the running one ends
 * between two tool calls and is not aborted.
 */
export function isDevelopments({ kind }: Step): boolean {
  return ['slice', 'compact', 'check_context', 'recover'].includes(kind);
}

/** Returns what Development's conversation needs before more work: a recovery, a compaction or a context check. */
export function dueMaintenance(mission: Mission): 'recover' | ReturnType<typeof dueInContext> {
  return mission.patrol.recovering ? 'recover' : dueInContext(mission, currentFeature(mission));
}

function offlineSteps(mission: Mission): Step[] {
  if (mission.proof || mission.halt) return [];
  const reason = tooManyDrops(mission.remote);
  return [reason ? decide({ type: 'mission_paused', reason, cause: 'fault' }) : { kind: 'reach' }];
}

function workSteps(mission: Mission, now: number): Step[] {
  if (mission.proof || mission.halt) return [];
  const inspections = inspectionsOf(mission);
  if (mission.question)
    return isLeftToYes(mission, mission.question) ? [{ kind: 'approve' }, ...inspections] : inspections;
  const late = spentTime(mission, now);
  if (late) return [decide({ type: 'mission_paused', reason: late, cause: 'budget' })];
  const steps = mainSteps(mission);
  const beside = steps[0]?.kind === 'settle' ? undefined : overlappedValidation(mission);
  if (beside && !steps.some(({ kind }) => kind === 'validate'))
    steps.push({ kind: 'validate', milestone: beside.milestone });
  const main = steps.filter((step) => step.kind !== 'validate' || !awaitsReviews(mission, step.milestone));
  return [...patrolSteps(mission), ...withHunkSteps(mission, main), ...inspections];
}

/** A validation includes the findings on its slices. Only a milestone's experiments run before those are reviewed. */
function awaitsReviews(mission: Mission, milestone: string | null): boolean {
  if (milestone === null) return mission.slices.some(({ awaitsInspection }) => awaitsInspection);
  const open = openValidation(mission);
  const isProven = open?.milestone === milestone && open.experiments !== undefined && !open.isOutdated;
  return isProven && awaitsInspections(mission, open);
}

/**
 * A slice's hunks are taken back while Development works on a later slice. Only the last validation waits for that, and
 * for the tests that Development is then asked for, so that it sees the final tree.
 */
function withHunkSteps(mission: Mission, main: Step[]): Step[] {
  const slice = sliceToTakeBack(mission);
  const takeBack: Step[] = slice ? [{ kind: 'take_back', slice: slice.id }] : [];
  if (openSlice(mission)) return [...main, ...takeBack];
  if (main[0]?.kind !== 'validate' || openValidation(mission) || !isAtLastMilestone(mission)) return main;
  const request = dueTestRequest(mission);
  return slice ? takeBack : request ? [decide(request)] : main;
}

function patrolSteps(mission: Mission): Step[] {
  const action = nextRecovery(mission);
  const cause = dueJudgement(mission);
  return action ? [decide(action)] : cause ? [{ kind: 'patrol', cause }] : [];
}

function inspectionsOf({ slices }: Mission): Step[] {
  const waiting = slices.filter(({ awaitsInspection }) => awaitsInspection).slice(0, MAX_INSPECTIONS);
  return waiting.map(({ id }) => ({ kind: 'inspect', slice: id }));
}

function mainSteps(mission: Mission): Step[] {
  const { rehearsal, isRehearsalDeferred } = mission.validation;
  if (mission.stage === 'given')
    return [rehearsal || isRehearsalDeferred ? decide({ type: 'plan_proposed', summary: '' }) : { kind: 'rehearse' }];
  if (mission.stage !== 'approved') return [{ kind: 'plan' }];
  if (hasOrphans(mission) || mission.delivery.rewriting) return [{ kind: 'settle' }];
  if (awaitsMilestoneHooks(mission)) return [];
  if (!mission.validation.baseline) return [{ kind: 'baseline' }];
  const fix = sentBackFix(mission) ?? dueFix(mission);
  if (fix) return [decide(fix)];
  const reversal = dueReversal(mission);
  if (reversal) return [decide(reversal)];
  const toReview = sliceToCalibrate(mission);
  if (toReview) return [decide({ type: 'review_requested', slice: toReview.id })];
  // A validation may fail in the middle of a later slice, which is then finished first.
  const unfixed = openSlice(mission) ? undefined : mission.validation.fixAttempts.unfixed;
  // A fix would undo what the owner asked for, if that is why the checks fail.
  if (unfixed && mayFollowFromMessage(mission, unfixed.failures))
    return [{ kind: 'draft_amendment', trouble: unfixed.failures.map(describeFailure).join('; ') }];
  if (unfixed) return [decide(remedyFor(mission, unfixed))];
  const feature = currentFeature(mission);
  const obstacle = openSlice(mission) ? undefined : parkedObstacle(mission, feature);
  if (obstacle) return [decide(obstacle)];
  const work: Step = feature
    ? { kind: 'slice', feature: feature.id }
    : { kind: 'validate', milestone: openMilestone(mission) ?? null };
  const maintenance = dueMaintenance(mission);
  // A fixup comes before a compaction, while Development remembers the work, but interrupts none.
  const isBusy =
    mission.context.compaction !== undefined || maintenance === 'check_context' || maintenance === 'recover';
  const fixup = isBusy ? undefined : dueFixup(mission);
  if (fixup) return [decide(fixup)];
  if (!maintenance) return [work];
  const first = typeof maintenance === 'string' ? { kind: maintenance } : decide(maintenance);
  return !feature && openValidation(mission) ? [first, work] : [first];
}

function decide(event: NewEvent): Step {
  return { kind: 'decide', event };
}
