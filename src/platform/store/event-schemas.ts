import * as z from 'zod';
import { Event } from '../../core/events';

/** Compiling a schema costs about as much as it saves on this many events. */
const USES_BEFORE_COMPILING = 200;

const kinds = new Map<unknown, { schema: z.ZodType<Event>; uses: number }>(
  Event.options.map((schema) => [schema.shape.type.value, { schema, uses: 0 }]),
);

/** The quickest schema that reads this value as `Event` does. */
export function schemaFor(value: unknown): z.ZodType<Event> {
  const kind = kinds.get((value as { type?: unknown } | null)?.type);
  if (!kind) return Event;
  if (++kind.uses === USES_BEFORE_COMPILING) kind.schema = z.compile(kind.schema);
  return kind.schema;
}
