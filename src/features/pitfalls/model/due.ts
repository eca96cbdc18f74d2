import type { Mission } from '../../../core/mission';

/** One at a time, so that each can be told from those before it. */
export function dueLessons({ halt, pitfalls: { lessons } }: Mission): string[] {
  const next = halt ? undefined : lessons.find(({ isDue }) => isDue);
  return next ? [next.id] : [];
}
