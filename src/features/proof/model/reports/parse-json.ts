import type * as z from 'zod';

/** Returns undefined for text that is cut short, or is not of this shape. */
export function parseJson<T>(shape: z.ZodType<T>, text: string): T | undefined {
  try {
    return shape.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
