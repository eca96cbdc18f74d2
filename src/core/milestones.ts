import type { Feature } from './plan';

/** The milestones that have a feature not cancelled, in order of first appearance, each after those it waits for. */
export function milestonesOf(features: Feature[]): string[] {
  const left = milestoneGraph(features);
  const ordered: string[] = [];
  while (left.size > 0) {
    const names = [...left.keys()];
    // Readiness refuses milestones that wait on each other; here they only must not be lost.
    const next = names.find((name) => !left.get(name)?.some((other) => left.has(other))) ?? names[0] ?? '';
    ordered.push(next);
    left.delete(next);
  }
  return ordered;
}

/** For each milestone, the others that hold a feature it waits for. Cancelled features count for nothing. */
export function milestoneGraph(features: Feature[]): Map<string, string[]> {
  const live = features.filter((feature) => feature.status !== 'cancelled');
  const milestoneOf = new Map(live.map((feature) => [feature.id, feature.milestone]));
  const graph = new Map<string, Set<string>>();
  for (const { milestone, dependsOn } of live) {
    const awaited = graph.get(milestone) ?? new Set();
    graph.set(milestone, awaited);
    for (const id of dependsOn) {
      const other = milestoneOf.get(id);
      if (other !== undefined && other !== milestone) awaited.add(other);
    }
  }
  return new Map([...graph].map(([milestone, awaited]) => [milestone, [...awaited]]));
}
