import * as z from 'zod';
import { Trigger } from '../../router/schema/trigger';

const text = z.string();

/** An outside event on its way to a mission. */
export const Parcel = z.object({
  /** The router's name for it, such as T12. */
  id: text.regex(/^T\d{1,15}$/),
  trigger: Trigger,
  /** An allowed person wrote this very text, so it is a request. Anyone else's is quoted data. */
  isAllowed: z.boolean(),
  /** What came just before it in its thread, oldest first. */
  neighbours: z.array(z.object({ id: text, sender: text, text })).optional(),
  /** It is only to be read, although an allowed person wrote it or a CI run failed. */
  isRemark: z.boolean().optional(),
});
export type Parcel = z.infer<typeof Parcel>;

/** What the router adds to a start. */
export const Route = z.object({
  /** One key has one mission, however often it is started. */
  key: text.min(1),
  thread: text,
  /** The events that it starts from. */
  events: z.array(Parcel),
  /** By default, the branch that the owner's folder is on. */
  target: text.optional(),
  /** Without one, the target is the local branch, and nothing can be pushed. */
  remote: text.optional(),
  isAhead: z.boolean().optional(),
  maxReopenings: z.number().int().nonnegative().optional(),
});
export type Route = z.infer<typeof Route>;

export const DEFAULT_REOPENINGS = 5;
