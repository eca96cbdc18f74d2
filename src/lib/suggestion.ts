import { closest, distance } from 'fastest-levenshtein';

/** Returns a hint such as ` Did you mean "cart"?`, or '' if no known name is close. */
export function didYouMean(name: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const near = known.find((other) => other.toLowerCase() === name.toLowerCase()) ?? closest(name, known);
  const isNear = distance(name.toLowerCase(), near.toLowerCase()) <= Math.max(2, name.length / 4);
  return isNear ? ` Did you mean "${near}"?` : '';
}

/**
 * Returns the known name of which `name` is probably a misspelling. It is stricter than `didYouMean`, for names that
 * may well be right: `dist` is not taken for `test`, nor `v2` for `v1`.
 */
export function misspeltAs(name: string, known: readonly string[]): string | undefined {
  const typed = name.toLowerCase();
  const letters = (text: string): string => [...text].sort().join('');
  const withoutDigits = (text: string): string => text.replace(/\d/g, '');
  const stemLength = typed.replace(/(?<=.)\.\w+$/, '').length;
  const near = known.filter((each) => {
    const other = each.toLowerCase();
    if (other === typed) return true;
    if (stemLength < 3 || withoutDigits(other) === withoutDigits(typed)) return false;
    // Two swapped letters have a distance of 2, so that is allowed when both names have the same letters.
    return distance(typed, other) <= (stemLength >= 8 || letters(typed) === letters(other) ? 2 : 1);
  });
  return near.length > 0 ? closest(name, near) : undefined;
}
