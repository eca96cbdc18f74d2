import * as z from 'zod';
import { Role } from '../../../core/conversation';
import { event } from '../../../core/event';
import { Trigger } from '../../router/schema/trigger';

const text = z.string();

/** An outside event as a mission keeps it. Its whole text is stored beside the journal, under its id. */
export const Arrival = z.object({
  id: text,
  ...Trigger.pick({ key: true, kind: true, thread: true, sender: true, title: true, url: true, passed: true }).shape,
  /** An allowed person wrote it. Any other text is only data. */
  isRequest: z.boolean(),
  needsWork: z.boolean(),
  summary: text,
  /** Whether the summary leaves some of the text out. */
  isCut: z.boolean(),
  neighbours: z.array(z.object({ id: text, sender: text, summary: text })),
});
export type Arrival = z.infer<typeof Arrival>;

/** Where a routed mission came from, and where its work goes. */
export const Origin = z.object({
  key: text,
  thread: text,
  /** The mission's own branch, which began at `commit` of `target`. */
  branch: text,
  target: text,
  commit: text,
  /** Where the target is fetched from, and the branch is pushed to. */
  remote: text.optional(),
  /** It acts on a hint, and nobody has asked for it. */
  isAhead: z.boolean(),
  maxReopenings: z.number(),
  arrivals: z.array(Arrival),
});
export type Origin = z.infer<typeof Origin>;

/** `marked`: the file has both versions, between markers. Otherwise it is left as the mission had it. */
export const Conflict = z.object({
  path: text,
  kind: z.enum(['marked', 'deleted_there', 'deleted_here', 'unmergeable']),
});
export type Conflict = z.infer<typeof Conflict>;

export const THREAD_EVENTS = [
  /** With a `refusal`, no model gets it. */
  event('event_arrived', { arrival: Arrival, refusal: text.optional() }),
  /** They count as read once that role's model has replied. */
  event('events_told', { ids: z.array(text), role: Role }),
  event('event_handed_back', { id: text, role: Role, reason: text }),
  event('overlap_noticed', { mission: text, paths: z.array(text) }),
  /**
   * `paths` go from the tree `before` to the tree `after`. `base` is the mission's starting tree with the branch's
   * changes in it. There is none for commits that others added to the mission's own branch, which become its work.
   */
  event('branch_merged', {
    branch: text,
    commit: text,
    base: text.optional(),
    before: text,
    after: text,
    paths: z.array(text),
    conflicts: z.array(Conflict),
  }),
  event('proof_committed', { snapshot: text, commit: text }),
  event('branch_pushed', { remote: text, branch: text, commit: text }),
  event('mission_discarded', { reason: text }),
] as const;
