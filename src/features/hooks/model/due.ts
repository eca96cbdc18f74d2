import type { Failure } from '../../../core/evidence';
import { type Mission, openSlice } from '../../../core/mission';
import { hasOrphans } from '../../scope/schema/jobs/state';
import { guardsHandoff, notifies } from '../schema/hook';

/** Returns the ids of the hook runs that should be active: all that notify, and at most one that uses the work tree. */
export function dueHooks(mission: Mission, now: number): string[] {
  const { pendingRuns } = mission.hooks;
  const onTree = mission.halt ? [] : pendingRuns.filter(({ hook }) => !notifies(hook));
  const isSettled = !hasOrphans(mission) && !mission.delivery.rewriting;
  const next =
    onTree.find(({ hasStarted }) => hasStarted) ??
    onTree.find(({ hook, dueAt }) => isSettled && dueAt <= now && (hook.on === 'milestone' || openSlice(mission)));
  return [...pendingRuns.filter(({ hook }) => notifies(hook)), ...(next ? [next] : [])].map(({ id }) => id);
}

/** True while a milestone's hooks are pending. Work waits for them, so that they see the tree that was sealed. */
export function awaitsMilestoneHooks({ hooks }: Mission): boolean {
  return hooks.pendingRuns.some(({ hook }) => hook.on === 'milestone');
}

/** Returns a failure for each hook that guards a handoff and failed when it last ran. */
export function failingHooks({ options, hooks }: Mission): Failure[] {
  return options.hooks.filter(guardsHandoff).flatMap(({ name, run }): Failure[] => {
    const outcome = hooks.outcomes.get(name);
    if (!outcome || outcome.passed) return [];
    const text = `the owner's hook \`${run}\` ${outcome.ending}`;
    return [{ kind: 'hook', subject: name, text, evidence: outcome.evidence ? [outcome.evidence] : [] }];
  });
}
