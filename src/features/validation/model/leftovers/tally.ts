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

  rest(): T[] {
    return [...this.items.values()].flatMap((same) => same.toReversed());
  }
}

/** The items that the others lack, counting repeats. */
export function without<T>(items: T[], others: T[], keyOf: (item: T) => string = String): T[] {
  const tally = new Tally(others, keyOf);
  return items.filter((item) => tally.take(keyOf(item)) === undefined);
}
