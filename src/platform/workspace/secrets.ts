/** Replaces each API key in a text with `MASKED`. */
export type Mask = (text: string) => string;

export const MASKED = '[hidden key]';

/** Truncated text loses this many more characters after masking, so that no partial key is left at the cut. */
export const LONGEST_KEY = 512;

/** Shorter keys are not masked. Local servers accept dummy keys such as "none", which are also ordinary words. */
const SHORTEST_KEY = 12;

export function maskOf(secrets: string[], shortest = SHORTEST_KEY): Mask {
  const keys = secrets
    .map((secret) => secret.trim())
    .filter((secret) => secret.length >= shortest)
    .sort((a, b) => b.length - a.length);
  return (text) => keys.reduce((masked, key) => masked.replaceAll(key, MASKED), text);
}

/**
 * Masks streamed text. A key can span pieces but not lines, so the last `longest` characters of an unfinished line are
 * held back. Call the returned function with no piece to flush them.
 */
export function maskInPieces(mask: Mask, longest: number): (piece?: string) => string {
  let held = '';
  return (piece) => {
    const text = mask(held + (piece ?? ''));
    const safe = piece === undefined ? text.length : Math.max(text.lastIndexOf('\n') + 1, text.length - longest);
    // The cut must not split a surrogate pair.
    const cut = (text.codePointAt(safe - 1) ?? 0) > 0xffff ? safe - 1 : safe;
    held = text.slice(cut);
    return text.slice(0, cut);
  };
}
