import type { Failure } from '../../../core/evidence';
import { type Mission, openSlice } from '../../../core/mission';
import { hasOrphans } from '../../scope/schema/jobs/state';
import { guardsHandoff, notifies } from '../schema/hook';

/** The ids of the runs that should be going on: all that notify, and one at a time of those on the work tree. */
export function dueHooks(mission: Mission, now: number): string[] {
  const { firings } = mission.hooks;
  const onTree = mission.halt ? [] : firings.filter(({ hook }) => !notifies(hook));
  const isSettled = !hasOrphans(mission) && !mission.delivery.rewriting;
  const next =
    onTree.find(({ hasStarted }) => hasStarted) ??
    onTree.find(({ hook, dueAt }) => isSettled && dueAt <= now && (hook.on === 'milestone' || openSlice(mission)));
  return [...firings.filter(({ hook }) => notifies(hook)), ...(next ? [next] : [])].map(({ id }) => id);
}

/** A milestone's hooks are to see the tree that was sealed, so the work waits for them. */
export function awaitsMilestoneHooks({ hooks }: Mission): boolean {
  return hooks.firings.some(({ hook }) => hook.on === 'milestone');
}

/** The hooks that guard a handoff and failed when they last ran. */
export function redHooks({ options, hooks }: Mission): Failure[] {
  return options.hooks.filter(guardsHandoff).flatMap(({ name, run }): Failure[] => {
    const outcome = hooks.outcomes.get(name);
    if (!outcome || outcome.passed) return [];
    const text = `the owner's hook \`${run}\` ${outcome.ending}`;
    return [{ kind: 'hook', subject: name, text, evidence: outcome.evidence ? [outcome.evidence] : [] }];
  });
}
