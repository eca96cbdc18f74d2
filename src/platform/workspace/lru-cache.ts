/** Returns a cache of the `count` most recently used values. It never invalidates them, and does not cache failures. */
export function lruCache<T>(
  count: number,
  isWorthKeeping: (value: T) => boolean = () => true,
): (key: string, make: () => Promise<T>) => Promise<T> {
  const kept = new Map<string, T>();
  return async (key, make) => {
    const value = kept.get(key) ?? (await make());
    kept.delete(key);
    if (isWorthKeeping(value)) kept.set(key, value);
    for (const old of [...kept.keys()].slice(0, -count)) kept.delete(old);
    return value;
  };
}
