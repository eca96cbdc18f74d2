import { spentTime } from './budget';
import { ROLE_NAMES } from './conversation';
import type { NewEvent } from './events';
import type { Failure } from './evidence';
import { type Mission, openSlice } from './mission';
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
  if (mission.question) return mission.options.yes ? [{ kind: 'approve' }] : [];
  const obstacle = obstacleOf(mission);
  if (obstacle) return [decide({ type: 'mission_blocked', reason: obstacle })];
  const late = spentTime(mission, now);
  return [late ? decide({ type: 'mission_paused', reason: late, cause: 'budget' }) : mainStep(mission)];
}

function mainStep(mission: Mission): Step {
  if (mission.stage === 'given') return decide({ type: 'plan_proposed', summary: '' });
  if (mission.stage !== 'approved') return { kind: 'plan' };
  if (mission.command?.state === 'orphaned') return { kind: 'settle' };
  if (!mission.baseline) return { kind: 'baseline' };
  const { unfixed } = mission.setbacks;
  if (unfixed) {
    const { milestone, failures } = unfixed;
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
  if (!unfixed) return undefined;
  const stray = unfixed.failures.filter(({ kind }) => kind === 'scope');
  // Such a change may be the owner's own, so no agent is sent to revert it.
  if (stray.length > 0) return `Changes outside the scope hold the gate. ${listed(stray)}`;
  if (fixRounds < options.maxFixRounds) return undefined;
  const what = unfixed.milestone === null ? 'The gate' : `Milestone ${unfixed.milestone}`;
  return `${what} still fails after ${plural(fixRounds, 'fix round')}. ${listed(unfixed.failures)}`;
}

function listed(failures: Failure[]): string {
  return `${someOf(failures.map(describeFailure), 3, '; ')}.`;
}

function decide(event: NewEvent): Step {
  return { kind: 'decide', event };
}
