import type { Mission } from '../../../../core/mission';
import { type Feature, milestonesOf } from '../../../../core/plan';
import { isAdded, isWaiting } from '../../../../core/queue';
import { didYouMean } from '../../../../lib/suggestion';
import { readiness } from '../../../planning/model/readiness';

/** The most features that one replanning may remove, and the most that it may add. */
const MAX_REPLANNED = 12;

export interface Replacement {
  /** Ids of waiting features. */
  replace: string[];
  features: Omit<Feature, 'preconditions' | 'status'>[];
}

/** Returns the planned features that Development has not handed off yet. */
export function waitingFeatures(mission: Mission): Feature[] {
  return mission.features.filter((feature) => isWaiting(mission, feature) && !isAdded(mission, feature.id));
}

/** Returns all the waiting features after this replacement, in order, or the reasons why it is invalid. */
export function replanned(mission: Mission, change: Replacement): { features: Feature[] } | { flaws: string[] } {
  const old = waitingFeatures(mission).filter(({ id }) => change.replace.includes(id));
  const fresh = change.features.map((feature): Feature => {
    const { preconditions = [], status = 'pending' } = old.find(({ id }) => id === feature.id) ?? {};
    return { ...feature, preconditions, status };
  });
  const misnamed = badNames(mission, change, old);
  if (misnamed.length > 0) return { flaws: misnamed };

  const before = mission.features.filter(({ id }) => !isAdded(mission, id));
  const after = substitute(before, old, fresh);
  const flaws = [...badClaims(old, fresh), ...readiness({ features: after }).map(({ message }) => message)];
  if (flaws.length > 0) return { flaws };
  const milestones = milestonesOf(before).join(', ');
  if (milestonesOf(after).join(', ') !== milestones) {
    return { flaws: [`Each milestone must keep a feature, and its place in this order: ${milestones}.`] };
  }
  if (fingerprint(after) === fingerprint(before))
    return { flaws: ['That is the plan as it stands. Change something.'] };
  return { features: after.filter((feature) => isWaiting(mission, feature)) };
}

function badNames(mission: Mission, { replace, features }: Replacement, old: Feature[]): string[] {
  if ([replace, features].some(({ length }) => length === 0 || length > MAX_REPLANNED)) {
    return [`Replace 1 to ${MAX_REPLANNED} features, with 1 to ${MAX_REPLANNED} others.`];
  }
  const waiting = waitingFeatures(mission).map(({ id }) => id);
  const kept = new Set(mission.features.filter((feature) => !old.includes(feature)).map(({ id }) => id));
  const unfit = replace.filter((id) => !waiting.includes(id));
  if (unfit.length > 0) {
    return unfit.map((id) =>
      kept.has(id)
        ? `"${id}" is not a waiting feature of the plan, so it stays as it is.`
        : `There is no feature "${id}".${didYouMean(id, waiting)}`,
    );
  }
  const milestones = [...new Set(old.map(({ milestone }) => milestone))];
  return features.flatMap(({ id, milestone }) => [
    ...(kept.has(id) ? [`The id "${id}" is taken by a feature that you do not replace. Choose another.`] : []),
    ...(milestones.includes(milestone)
      ? []
      : [`"${id}" must be in a milestone of the features that you replace: ${milestones.join(', ')}.`]),
  ]);
}

function badClaims(old: Feature[], fresh: Feature[]): string[] {
  const required = new Map(old.flatMap(({ fulfills, milestone }) => fulfills.map((id) => [id, milestone])));
  const unclaimed = [...required].filter(([id, milestone]) => {
    const claimants = fresh.filter(({ fulfills }) => fulfills.includes(id));
    return claimants.length !== 1 || claimants[0]?.milestone !== milestone;
  });
  const foreign = fresh.flatMap(({ fulfills }) => fulfills).filter((id) => !required.has(id));
  return [
    ...unclaimed.map(([id, milestone]) => `Exactly one replacement must fulfill "${id}", in milestone ${milestone}.`),
    ...foreign.map((id) => `"${id}" is not claimed by the features that you replace. Remove it from "fulfills".`),
  ];
}

/**
 * Puts each milestone's replacements where its first replaced feature was. A feature that depended on a replaced one
 * now depends on the replacements, except where that would make a cycle.
 */
function substitute(features: Feature[], old: Feature[], fresh: Feature[]): Feature[] {
  const replacementsOf = ({ milestone }: Feature): Feature[] => fresh.filter((each) => each.milestone === milestone);
  const placed = features.flatMap((feature) => {
    if (!old.includes(feature)) return [feature];
    return old.find(({ milestone }) => milestone === feature.milestone) === feature ? replacementsOf(feature) : [];
  });
  const keptDependencies = ({ dependsOn }: Feature): string[] =>
    dependsOn.filter((id) => !old.some((each) => each.id === id));
  const graph = new Map(
    placed.map((each) => [each.id, fresh.includes(each) ? each.dependsOn : keptDependencies(each)]),
  );
  return placed.map((feature) => {
    if (fresh.includes(feature)) return feature;
    const replacements = old.filter(({ id }) => feature.dependsOn.includes(id)).flatMap(replacementsOf);
    const awaited = replacements.map(({ id }) => id).filter((id) => !waitsFor(graph, id, feature.id));
    const dependsOn = [...new Set([...keptDependencies(feature), ...awaited])];
    graph.set(feature.id, dependsOn);
    return { ...feature, dependsOn };
  });
}

function waitsFor(graph: Map<string, string[]>, from: string, to: string): boolean {
  const reached = new Set([from]);
  for (const id of reached) for (const next of graph.get(id) ?? []) reached.add(next);
  return reached.has(to);
}

function fingerprint(features: Feature[]): string {
  return JSON.stringify(
    features.map((each) => [
      each.id,
      each.description,
      each.fulfills,
      each.dependsOn.toSorted(),
      each.expectedBehavior,
    ]),
  );
}

/** Replaces the planned features that still wait with Master's new ones. One that was worked on stays, as cancelled. */
export function replaceWaiting(mission: Mission, features: Feature[]): void {
  const kept = new Set(features.map(({ id }) => id));
  const begun = new Set(mission.slices.map(({ feature }) => feature));
  const rest = mission.features.flatMap((feature): Feature[] => {
    if (!isWaiting(mission, feature) || isAdded(mission, feature.id)) return [feature];
    return begun.has(feature.id) && !kept.has(feature.id) ? [{ ...feature, status: 'cancelled', fulfills: [] }] : [];
  });
  mission.features = [...rest, ...features.map((feature): Feature => ({ ...feature, status: 'pending' }))];
  const planned = mission.features.filter(({ id }) => !isAdded(mission, id)).map((feature) => ({ ...feature }));
  mission.plan = { ...mission.plan, features: planned };
}
