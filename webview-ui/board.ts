import type { Board, Changes, ListChange, Lists } from '../src/reports/dashboard/board';

const NO_LISTS: Lists = {
  assertions: [],
  news: [],
  spans: [],
  readings: [],
  askings: [],
  conversations: [],
  entries: [],
};

/** The first changes hold every part. Whatever did not change stays the same object, and is not worked out again. */
export function withChanges(board: Board | undefined, { parts, lists }: Changes): Board {
  const before = board ?? NO_LISTS;
  const changed = (Object.keys(NO_LISTS) as (keyof Lists)[]).map((name) => [name, patched(before[name], lists[name])]);
  return { ...before, ...parts, ...Object.fromEntries(changed) } as Board;
}

function patched(list: unknown[], change: ListChange<unknown> | undefined): unknown[] {
  if (!change) return list;
  const copy = list.slice(0, change.length);
  for (const [index, item] of change.items) copy[index] = item;
  return copy;
}
