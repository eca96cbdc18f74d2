import { spentTime } from './budget';
import { sliceToCalibrate } from './calibration';
import { ROLE_NAMES } from './conversation';
import type { NewEvent } from './events';
import type { Failure } from './evidence';
import { type Mission, openSlice } from './mission';
import { isLeftToYes } from './question';
import { fixFor, nextFeature, openMilestone } from './queue';
import { plural, someOf } from './text';
import { describeFailure } from './validation';

/** How often a role's conversation is given up and begun again before the mission is blocked. */
export const MAX_RESTARTS = 2;

/** `decide` is a decision that needs no effect besides being recorded. A `milestone` of null is the gate. */
export type Step =
  | { kind: 'decide'; event: NewEvent }
  | { kind: 'plan' }
  | { kind: 'approve' }
  | { kind: 'baseline' }
  | { kind: 'settle' }
  | { kind: 'slice'; feature: string }
  | { kind: 'validate'; milestone: string | null };

/** What should be going on now. The same answer starts a mission, carries it on and resumes it. */
export function dueSteps(mission: Mission, now: number): Step[] {
  if (mission.proof || mission.halt) return [];
  if (mission.question) return isLeftToYes(mission, mission.question) ? [{ kind: 'approve' }] : [];
  const obstacle = obstacleOf(mission);
  if (obstacle) return [decide({ type: 'mission_blocked', reason: obstacle })];
  const late = spentTime(mission, now);
  return [late ? decide({ type: 'mission_paused', reason: late, cause: 'budget' }) : mainStep(mission)];
}

function mainStep(mission: Mission): Step {
  if (mission.stage === 'given') return decide({ type: 'plan_proposed', summary: '' });
  if (mission.stage !== 'approved') return { kind: 'plan' };
  if (mission.command?.state === 'orphaned' || mission.rewriting) return { kind: 'settle' };
  if (!mission.baseline) return { kind: 'baseline' };
  const toReview = sliceToCalibrate(mission);
  if (toReview) return decide({ type: 'review_requested', slice: toReview.id });
  const { unfixed } = mission.setbacks;
  if (unfixed) {
    const { milestone } = unfixed;
    const failures = unfixed.failures.filter(isFixable);
    if (failures.length === 0)
      return decide({ type: 'strays_found', paths: unfixed.failures.map(({ subject }) => subject) });
    return decide({ type: 'fix_planned', feature: fixFor(mission, milestone, failures), failures });
  }
  const milestone = openMilestone(mission);
  const feature = openSlice(mission)?.feature ?? nextFeature(mission, milestone)?.id;
  return feature === undefined ? { kind: 'validate', milestone: milestone ?? null } : { kind: 'slice', feature };
}

/** What only a person can clear. */
function obstacleOf({ setbacks, options }: Mission): string | undefined {
  const { restarts, impasse, unfixed, fixRounds } = setbacks;
  const restart = restarts[MAX_RESTARTS];
  if (restart) {
    return `${ROLE_NAMES[restart.role]} got nowhere in ${restarts.length} conversations. In the last, ${restart.reason}.`;
  }
  if (impasse) return `Development cannot finish ${impasse.feature}: ${impasse.summary}`;
  if (!unfixed?.failures.some(isFixable) || fixRounds < options.maxFixRounds) return undefined;
  const what = unfixed.milestone === null ? 'The gate' : `Milestone ${unfixed.milestone}`;
  return `${what} still fails after ${plural(fixRounds, 'fix round')}. ${listed(unfixed.failures)}`;
}

/** A change outside the scope may be the owner's own, so no agent is sent to revert it. */
function isFixable({ kind }: Failure): boolean {
  return kind !== 'scope';
}

function listed(failures: Failure[]): string {
  return `${someOf(failures.map(describeFailure), 3, '; ')}.`;
}

function decide(event: NewEvent): Step {
  return { kind: 'decide', event };
}
