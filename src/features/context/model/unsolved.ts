import { type Evidence, succeeded } from '../../../core/evidence';
import type { Mission, Slice } from '../../../core/mission';

const LOOKUP =
  /^(cd \S+ && )?(e?grep|rg|ls|cat|head|tail|find|which|type|command -v|diff|git (grep|diff|log|show))\b[^;&\n]*$/;

export interface LastFailure {
  run: Evidence;
  /** False if a file was edited or another command has passed since, so that the failure may be solved. */
  isCurrent: boolean;
}

/**
 * Returns the slice's latest command, or check of a refused handoff, that failed and has not passed since. Lookups,
 * such as grep, do not count.
 */
export function lastFailure(mission: Mission, { commands, refusals }: Slice): LastFailure | undefined {
  const refused = mission.evidence.get(refusals.at(-1)?.failures.flatMap(({ evidence }) => evidence)[0] ?? '');
  const runs = [...mission.evidence.values()].filter(
    (each) => each === refused || (commands.includes(each) && !each.stopped && !LOOKUP.test(each.command)),
  );
  const passesAfter = (run: Evidence): Evidence[] => runs.slice(runs.indexOf(run) + 1).filter(succeeded);
  // A pass of `npm test` also settles `npm test -- cart`.
  const run = runs.findLast(
    (each) =>
      (each === refused || !succeeded(each)) &&
      !passesAfter(each).some(({ command }) => `${each.command} `.startsWith(`${command} `)),
  );
  return run && { run, isCurrent: passesAfter(run).length === 0 && mission.context.sinceEdit.has(run.id) };
}
