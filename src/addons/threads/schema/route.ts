import * as z from 'zod';
import { Trigger } from '../../router/schema/trigger';

const text = z.string();

/** An outside event as the router delivers it to a mission. */
export const DeliveredEvent = z.object({
  /** The router's id for the trigger, such as T12. */
  id: text.regex(/^T\d{1,15}$/),
  trigger: Trigger,
  /** True if an allowed person wrote this text, which makes it a request. Anyone else's text is only data. */
  isAllowed: z.boolean(),
  /** The messages just before this one, oldest first. */
  neighbours: z.array(z.object({ id: text, sender: text, text })).optional(),
  /** True if the event needs no work, even though it is a request or a failed CI run. */
  isRemark: z.boolean().optional(),
});
export type DeliveredEvent = z.infer<typeof DeliveredEvent>;

/** What the router supplies when it starts a mission. */
export const Route = z.object({
  /** Makes the start idempotent: there is at most one mission for each key. */
  key: text.min(1),
  thread: text,
  /** The events that the mission starts from. */
  events: z.array(DeliveredEvent),
  /** The target branch. Defaults to the branch that is checked out in the owner's folder. */
  target: text.optional(),
  /** Without a remote, the target is a local branch, and nothing can be pushed. */
  remote: text.optional(),
  isAhead: z.boolean().optional(),
  maxReopenings: z.number().int().nonnegative().optional(),
});
export type Route = z.infer<typeof Route>;

export const DEFAULT_REOPENINGS = 5;
