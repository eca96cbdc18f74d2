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
