import { type Assertion, type Feature, milestoneGraph } from '../../../core/plan';
import { didYouMean } from '../../../lib/suggestion';

/** A reason why a plan cannot start. `index` is the position of the assertion or feature that it is about. */
export interface PlanProblem {
  about: 'assertion' | 'feature';
  index: number;
  message: string;
}

/** Each suggestion is a search through all ids, so only the first few unknown ids get one. */
const MAX_SUGGESTIONS = 50;
const MAX_NAMES = 12;

/** Checks the given parts of a plan. Features' claims are checked only if both assertions and features are given. */
export function readiness(plan: { assertions?: Assertion[]; features?: Feature[] }): PlanProblem[] {
  const { assertions, features } = plan;
  return [
    ...duplicates('assertion', assertions ?? []),
    ...duplicates('feature', features ?? []),
    ...(features ? [...unknownDependencies(features), ...deadlocks(features)] : []),
    ...(assertions && features ? [...unknownClaims(assertions, features), ...badClaims(assertions, features)] : []),
  ];
}

/** Finds cycles that share no node, each as the path around it. The search is iterative, so depth is no limit. */
export function cyclesIn(graph: Map<string, string[]>): string[][] {
  const cycles: string[][] = [];
  const seen = new Set<string>();
  const depthOf = new Map<string, number>();
  const path = [{ name: '', ahead: [...graph.keys()].reverse() }];
  let reportedDepth = 0;
  for (let last = path.at(-1); last; last = path.at(-1)) {
    const name = last.ahead.pop();
    if (name === undefined) {
      path.pop();
      depthOf.delete(last.name);
      reportedDepth = Math.min(reportedDepth, path.length - 1);
    } else if ((depthOf.get(name) ?? 0) > reportedDepth) {
      cycles.push(path.slice(depthOf.get(name)).map((step) => step.name));
      reportedDepth = path.length - 1;
    } else if (!seen.has(name)) {
      seen.add(name);
      depthOf.set(name, path.length);
      path.push({ name, ahead: graph.get(name)?.toReversed() ?? [] });
    }
  }
  return cycles;
}

/** Formats a cycle as `"a" -> "b" -> "a"`. */
export function describeCycle(cycle: string[]): string {
  return [...quoted(cycle), `"${cycle[0]}"`].join(' -> ');
}

function duplicates(about: PlanProblem['about'], items: { id: string }[]): PlanProblem[] {
  const seen = new Set<string>();
  return items.flatMap(({ id }, index) => {
    const isRepeated = seen.has(id);
    seen.add(id);
    return isRepeated ? [{ about, index, message: `Two ${about}s have the id "${id}". Give each its own.` }] : [];
  });
}

function unknownDependencies(features: Feature[]): PlanProblem[] {
  return unknownIds(features, 'dependsOn', features).map(({ index, feature, id, suggestion }) => ({
    about: 'feature',
    index,
    message: `"${feature}" waits for "${id}", which does not exist.${suggestion || " Use a feature's id, or remove it."}`,
  }));
}

function unknownClaims(assertions: Assertion[], features: Feature[]): PlanProblem[] {
  return unknownIds(features, 'fulfills', assertions).map(({ index, feature, id, suggestion }) => ({
    about: 'feature',
    index,
    message: `"${feature}" fulfills "${id}", which is not in the contract.${suggestion || " Use an assertion's id, or remove it."}`,
  }));
}

function unknownIds(
  features: Feature[],
  field: 'dependsOn' | 'fulfills',
  known: { id: string }[],
): { index: number; feature: string; id: string; suggestion: string }[] {
  const ids = new Set(known.map(({ id }) => id));
  return features
    .flatMap((feature, index) =>
      isLive(feature)
        ? feature[field].filter((id) => !ids.has(id)).map((id) => ({ index, feature: feature.id, id }))
        : [],
    )
    .map((use, count) => ({
      ...use,
      suggestion:
        count < MAX_SUGGESTIONS
          ? didYouMean(
              use.id,
              [...ids].filter((id) => id !== use.feature),
            )
          : '',
    }));
}

function badClaims(assertions: Assertion[], features: Feature[]): PlanProblem[] {
  const claimants = new Map(assertions.map(({ id }) => [id, new Set<string>()]));
  for (const feature of features.filter(isLive)) {
    for (const id of feature.fulfills) claimants.get(id)?.add(feature.id);
  }
  return assertions.flatMap(({ id, kind }, index): PlanProblem[] => {
    const names = claimants.get(id);
    claimants.delete(id);
    // Behaviour that holds already needs no feature to make it true.
    if (!names || names.size === 1 || (names.size === 0 && kind === 'keep')) return [];
    const message =
      names.size === 0
        ? `No feature claims "${id}". Add it to the "fulfills" of the one feature that makes it true.`
        : `"${id}" is claimed by ${names.size} features: ${quoted([...names]).join(', ')}. Keep it only in the one that completes it.`;
    return [{ about: 'assertion', index, message }];
  });
}

function deadlocks(features: Feature[]): PlanProblem[] {
  const cycles = cyclesIn(new Map(features.filter(isLive).map(({ id, dependsOn }) => [id, dependsOn])));
  // A feature cycle across milestones is also a milestone cycle with the same fix, so report only the former.
  if (cycles.length === 0) return cyclesIn(milestoneGraph(features)).map((cycle) => milestoneCycle(features, cycle));
  return cycles.map((cycle) => ({
    about: 'feature',
    index: features.findIndex(({ id }) => id === cycle[0]),
    message: `Features wait for each other in a cycle: ${describeCycle(cycle)}. Remove one of these dependencies.`,
  }));
}

function milestoneCycle(features: Feature[], cycle: string[]): PlanProblem {
  const [first, second] = cycle;
  const inSecond = new Set(features.filter((f) => isLive(f) && f.milestone === second).map(({ id }) => id));
  const awaited = (feature?: Feature): string | undefined => feature?.dependsOn.find((id) => inSecond.has(id));
  const index = features.findIndex((f) => isLive(f) && f.milestone === first && awaited(f) !== undefined);
  return {
    about: 'feature',
    index,
    message:
      `Milestones wait for each other in a cycle: ${describeCycle(cycle)}, starting where "${features[index]?.id}" waits for ` +
      `"${awaited(features[index])}". Milestones run one after another: move a feature, or remove a dependency.`,
  };
}

function isLive(feature: Feature): boolean {
  return feature.status !== 'cancelled';
}

function quoted(names: string[]): string[] {
  const shown = names.slice(0, MAX_NAMES).map((name) => `"${name}"`);
  return names.length > MAX_NAMES ? [...shown, `${names.length - MAX_NAMES} more`] : shown;
}
