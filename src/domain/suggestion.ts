import { closest, distance } from 'fastest-levenshtein';

/** ` Did you mean "cart"?`, or nothing when no known name is near. */
export function didYouMean(name: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const near = known.find((other) => other.toLowerCase() === name.toLowerCase()) ?? closest(name, known);
  const isNear = distance(name.toLowerCase(), near.toLowerCase()) <= Math.max(2, name.length / 4);
  return isNear ? ` Did you mean "${near}"?` : '';
}
