import { closest, distance } from 'fastest-levenshtein';

/** ` Did you mean "cart"?`, or nothing when no known name is near. */
export function didYouMean(name: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const near = known.find((other) => other.toLowerCase() === name.toLowerCase()) ?? closest(name, known);
  const isNear = distance(name.toLowerCase(), near.toLowerCase()) <= Math.max(2, name.length / 4);
  return isNear ? ` Did you mean "${near}"?` : '';
}

/**
 * The known name of which this is probably a misspelling. It is stricter than `didYouMean`, for a name that may be
 * right as it is: `dist` is not taken for `test`, nor `v2` for `v1`.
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
    // Two swapped letters count as two edits.
    return distance(typed, other) <= (stemLength >= 8 || letters(typed) === letters(other) ? 2 : 1);
  });
  return near.length > 0 ? closest(name, near) : undefined;
}
