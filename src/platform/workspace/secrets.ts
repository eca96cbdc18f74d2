export type Mask = (text: string) => string;

export const MASKED = '[hidden key]';

/** Text that is cut loses this much more after masking, so that no part of a key is left at the cut. */
export const LONGEST_KEY = 512;

/** Local servers take dummies such as "none" and "not-needed", which are also ordinary words. */
const SHORTEST_KEY = 12;

export function maskOf(secrets: string[]): Mask {
  const keys = secrets
    .map((secret) => secret.trim())
    .filter((secret) => secret.length >= SHORTEST_KEY)
    .sort((a, b) => b.length - a.length);
  return (text) => keys.reduce((masked, key) => masked.replaceAll(key, MASKED), text);
}

/**
 * Masks a text that comes in pieces. No secret spans lines, so it holds back the last `longest` characters of a line
 * that is not over yet. Called with no piece, it gives those up.
 */
export function maskInPieces(mask: Mask, longest: number): (piece?: string) => string {
  let held = '';
  return (piece) => {
    const text = mask(held + (piece ?? ''));
    const safe = piece === undefined ? text.length : Math.max(text.lastIndexOf('\n') + 1, text.length - longest);
    // The two halves of a character stay together.
    const cut = (text.codePointAt(safe - 1) ?? 0) > 0xffff ? safe - 1 : safe;
    held = text.slice(cut);
    return text.slice(0, cut);
  };
}
