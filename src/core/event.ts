import * as z from 'zod';

/** `duringCommand` is the id of the owner's command that was being carried out when the event was recorded. */
const STAMP = { seq: z.number(), at: z.iso.datetime(), duringCommand: z.string().optional() };

/** The schema of one kind of event. */
export function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<typeof STAMP & { type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ ...STAMP, type: z.literal(type), ...shape });
}

/** An event before its journal has given it its place and time. */
export type Unstamped<Each> = Each extends unknown ? Omit<Each, 'seq' | 'at'> : never;

/** A change of files that the owner asked for: `paths` go from the tree `before` to the tree `after`. */
export const REWRITE = { before: z.string(), after: z.string(), paths: z.array(z.string()) };
