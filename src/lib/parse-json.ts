import type * as z from 'zod';

export type JsonObject = Record<string, unknown>;

/** Returns undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Returns undefined for text that is not JSON, or is not of this shape. */
export function parseJsonAs<T>(shape: z.ZodType<T>, text: string): T | undefined {
  const value = parseJson(text);
  return value === undefined ? undefined : shape.safeParse(value).data;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
