import type { Changes, DashboardState, ListChange, Lists } from '../src/reports/dashboard/state';

const NO_LISTS: Lists = {
  assertions: [],
  events: [],
  spans: [],
  contextSamples: [],
  contextEvents: [],
  conversations: [],
  entries: [],
};

/**
 * Applies an update to the state. The first update has every part. Unchanged parts keep their identity, so that
 * memoised values are not recomputed.
 */
export function applyChanges(state: DashboardState | undefined, { parts, lists }: Changes): DashboardState {
  const before = state ?? NO_LISTS;
  const changed = (Object.keys(NO_LISTS) as (keyof Lists)[]).map((name) => [name, patched(before[name], lists[name])]);
  return { ...before, ...parts, ...Object.fromEntries(changed) } as DashboardState;
}

function patched(list: unknown[], change: ListChange<unknown> | undefined): unknown[] {
  if (!change) return list;
  const copy = list.slice(0, change.length);
  for (const [index, item] of change.items) copy[index] = item;
  return copy;
}
