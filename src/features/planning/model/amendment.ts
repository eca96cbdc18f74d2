import { missionFile, PLAN_FILES } from '../../../core/agent-folder';
import type { Mission } from '../../../core/mission';
import type { Feature } from '../../../core/plan';
import { isAdded } from '../../../core/queue';
import { describeProblem } from '../../../lib/source-file';
import { oneLine, someOf } from '../../../lib/text';
import type { Amendment } from '../schema/events';
import { planFiles, readPlanFiles } from './files/plan-files';
import type { PlanSources } from './files/read-plan';

/** The contents of the plan's files that a person has edited, by file name. */
export type PlanEdits = Map<string, Uint8Array>;

/** Returns the plan's files as the mission would write them, with each edited file in place of its original. */
export function editedSources(mission: Mission, edits: PlanEdits): PlanSources {
  const own = new Map(planFiles(mission));
  const file = (name: string): PlanSources['goal'] => ({
    name: missionFile(mission.id, name),
    bytes: edits.get(name) ?? new TextEncoder().encode(own.get(name)),
  });
  return { goal: file(PLAN_FILES.goal), contract: file(PLAN_FILES.contract), features: file(PLAN_FILES.features) };
}

/** Describes how the edits change the approved plan. Undefined if they change only layout or features' progress. */
export function amendmentIn(mission: Mission, edits: PlanEdits): Omit<Amendment, 'digest'> | undefined {
  if (edits.size === 0) return undefined;
  const files = [...edits.keys()];
  const [old, now] = [readPlanFiles(editedSources(mission, new Map())), readPlanFiles(editedSources(mission, edits))];
  if (now.problems.length > 0) return { files, changes: [], problems: now.problems.slice(0, 20).map(describeProblem) };
  const planned = (features: Feature[] = []): (Feature | { id: string; status: boolean })[] =>
    features
      .filter(({ id }) => !isAdded(mission, id))
      .map((each) => ({ ...each, status: each.status === 'cancelled' }));
  const words = ({ title = '', text = '' }: { title?: string; text?: string } = {}): string =>
    oneLine(`${title} ${text}`);
  const globs = (side: 'allow' | 'forbid'): string => now.goal?.scope[side].join(', ') || 'nothing in particular';
  const assertions = differences('assertion', old.contract?.assertions ?? [], now.contract?.assertions ?? []);
  const features = differences('feature', planned(old.features), planned(now.features));
  const order = (plan: typeof now): string[] => planned(plan.features).map(({ id }) => id);
  const changes = [
    ...(words(old.goal) === words(now.goal) ? [] : ['rewords the goal']),
    ...(differ(old.goal?.scope, now.goal?.scope) ? [`allows ${globs('allow')} and forbids ${globs('forbid')}`] : []),
    ...assertions,
    ...(assertions.length > 0 || words(old.contract) === words(now.contract) ? [] : ['rewords the contract']),
    ...features,
    ...(features.length === 0 && differ(order(old), order(now)) ? ['reorders the features'] : []),
  ];
  return changes.length > 0 ? { files, changes, problems: [] } : undefined;
}

function differences(noun: string, old: { id: string }[], now: { id: string }[]): string[] {
  const before = new Map(old.map((each) => [each.id, each]));
  const after = new Set(now.map(({ id }) => id));
  const verbs = {
    adds: now.filter(({ id }) => !before.has(id)),
    changes: now.filter((each) => before.has(each.id) && differ(before.get(each.id), each)),
    drops: old.filter(({ id }) => !after.has(id)),
  };
  return Object.entries(verbs)
    .filter(([, items]) => items.length > 0)
    .map(
      ([verb, items]) =>
        `${verb} the ${noun}${items.length > 1 ? 's' : ''} ${someOf(
          items.map(({ id }) => id),
          10,
        )}`,
    );
}

function differ(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}
