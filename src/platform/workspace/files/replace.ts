import { UserError } from '../../../lib/user-error';
import type { Mask } from '../secrets';
import { endingAt, lineAt, offsetIn, withEndingsOf, withLf } from './line-endings';
import { describeMiss } from './near-match';

const MAX_NAMED_MATCHES = 20;

/** Replaces the only occurrence of `old`, ignoring differences in line endings. Throws if there are none or several. */
export function replaceOnce(
  file: { path: string; text: string },
  change: { old: string; new: string },
  mask: Mask,
): { text: string; line: number } {
  const { path, text } = file;
  const [plain, old, replacement] = [withLf(text), withLf(change.old), withLf(change.new)];
  if (old === '') throw new UserError(`"old" is empty. Give the text to replace, or write the whole of ${path}.`);
  if (old === replacement) throw new UserError(`"old" and "new" are the same, so ${path} would not change.`);

  const places = offsetsOf(plain, old);
  const [place] = places;
  if (place === undefined) throw new UserError(`"old" was not found in ${path}. ${describeMiss(mask(plain), old)}`);
  if (places.length > 1) throw ambiguous(path, plain, places);

  const start = offsetIn(text, place);
  const end = offsetIn(text, place + old.length);
  const middle = withEndingsOf(text.slice(start, end), change.new, endingAt(text, start));
  return {
    text: text.slice(0, start) + middle + text.slice(end),
    line: lineAt(plain, place + sharedStart(old, replacement)),
  };
}

/** Returns the offsets of `part` in `text`. Overlapping matches count, since either could be the one meant. */
function offsetsOf(text: string, part: string): number[] {
  const places = [];
  for (let at = text.indexOf(part); at !== -1 && places.length <= MAX_NAMED_MATCHES; at = text.indexOf(part, at + 1)) {
    places.push(at);
  }
  return places;
}

function ambiguous(path: string, text: string, places: number[]): UserError {
  const lines = [...new Set(places.slice(0, MAX_NAMED_MATCHES).map((place) => lineAt(text, place)))];
  const count = places.length > MAX_NAMED_MATCHES ? `more than ${MAX_NAMED_MATCHES}` : places.length;
  return new UserError(
    `"old" matches ${count} places in ${path}, at ${lines.length === 1 ? 'line' : 'lines'} ${lines.join(', ')}. ` +
      'Include more of the text around the one you mean.',
  );
}

function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
