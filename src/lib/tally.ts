/** Items by key, each of which can be taken once, in the order in which they were given. */
export class Tally<T> {
  private readonly items = new Map<string, T[]>();

  constructor(items: T[], keyOf: (item: T) => string) {
    for (const item of items.toReversed()) {
      const key = keyOf(item);
      const same = this.items.get(key);
      if (same) same.push(item);
      else this.items.set(key, [item]);
    }
  }

  take(key: string): T | undefined {
    return this.items.get(key)?.pop();
  }
}

/** The items that the others lack, counting repeats. */
export function without<T>(items: T[], others: T[], keyOf: (item: T) => string = String): T[] {
  const tally = new Tally(others, keyOf);
  return items.filter((item) => tally.take(keyOf(item)) === undefined);
}

/** Returns how often each key occurs, in the order of their first occurrences. */
export function countsOf(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
