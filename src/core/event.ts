import * as z from 'zod';

/** The fields that every event has. `duringCommand` is the id of the owner's command that was being handled, if any. */
const STAMP = { seq: z.number(), at: z.iso.datetime(), duringCommand: z.string().optional() };

/** Returns the schema of one type of event. The type and the fields are stored in journals, so never rename them. */
export function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<typeof STAMP & { type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ ...STAMP, type: z.literal(type), ...shape });
}

/** An event before the journal has given it a sequence number and a time. */
export type Unstamped<Each> = Each extends unknown ? Omit<Each, 'seq' | 'at'> : never;

/** The fields of an event that stores a `Rewrite`: `paths` go from the tree `before` to the tree `after`. */
export const REWRITE = { before: z.string(), after: z.string(), paths: z.array(z.string()) };
