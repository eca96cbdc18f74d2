import { join } from 'node:path';
import { missionFile } from '../../../core/agent-folder';
import type { Goal } from '../../../core/plan';
import { joinScopes, secretsOf } from '../../../core/scope';
import { someOf } from '../../../lib/text';
import { PAGES_FOLDER } from '../model/files/import';
import { refuseProblems } from '../model/files/read-plan';
import { goalOf } from '../model/imported/goal';
import { type ReadPlan, readImportedPlan } from '../model/imported/read';
import { findPlan, type FoundPlan } from './find-plan';
import { namedFile } from './plan-input';

export type OpenedPlan = FoundPlan &
  ReadPlan & {
    goal: Goal;
    /** The goal with only the words that were written as one, and so may be meant to limit the scope. */
    stated: Goal;
  };

/** Reads the plan at `path`. The owner's own goal, if they gave one too, comes before the plan's. */
export function openPlan(path: string, own: Goal | undefined): OpenedPlan {
  const found = findPlan(path);
  const read = readImportedPlan(found.source);
  const goal = goalOf(read);
  const joined = own && { ...own, text: `${own.text}\n\n${goal.text}`, scope: joinScopes(own.scope, goal.scope) };
  const whole = joined ?? goal;
  return { ...found, ...read, goal: whole, stated: read.prose ? whole : { ...whole, text: own?.text ?? '' } };
}

/** Like `openPlan`, but throws if the plan has a problem. */
export function openReadyPlan(path: string, own: Goal | undefined): OpenedPlan {
  const plan = openPlan(path, own);
  refuseProblems(plan.problems);
  return plan;
}

/**
 * Returns copies of the plan's files for the mission's folder, and the goal with a pointer to them. The agents cannot
 * always read the originals, which may be ignored, outside the repository or on another machine.
 */
export function pagesFor(
  { folder, pages }: FoundPlan,
  { id, goal, secrets }: { id: string; goal: Goal; secrets: string[] },
): { goal: Goal; copies: [path: string, bytes: Uint8Array][] } {
  const isSecret = secretsOf(secrets);
  const names = pages.filter((page) => !isSecret(page));
  const home = missionFile(id, PAGES_FOLDER);
  const pointer = `# The plan's files\n\nCopies are in \`${home}/\`: ${someOf(names, 30)}`;
  return {
    goal: { ...goal, text: `${goal.text}\n\n${pointer}` },
    copies: names.map((name) => [`${home}/${name}`, namedFile(join(folder, name)).bytes]),
  };
}
