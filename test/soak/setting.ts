import { createHash } from 'node:crypto';

/** `npm run soak` sets these. Without it the seed is fixed. */
export const SEED = Number(process.env.SOAK_SEED ?? 1);
export const IS_QUICK = process.env.SOAK_QUICK === '1';

/** Numbers from 0 up to 1 that follow from the seed and the name, so a case gets the same ones when it runs alone. */
export function randomFor(name) {
  let drawn = 0;
  return () => createHash('sha256').update(`${SEED} ${name} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

/** So many of the items, in a random order. */
export function someOf(items, count, random) {
  const drawn = items.map((item) => ({ item, place: random() })).sort((a, b) => a.place - b.place);
  return drawn.slice(0, count).map(({ item }) => item);
}
