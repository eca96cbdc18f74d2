import * as z from 'zod';
import { Role } from '../../../core/conversation';
import { event } from '../../../core/event';
import { Trigger } from '../../router/schema/trigger';

const text = z.string();

/** An outside event as a mission stores it. The full text is stored beside the journal, under the event's id. */
export const Arrival = z.object({
  id: text,
  ...Trigger.pick({ key: true, kind: true, thread: true, sender: true, title: true, url: true, passed: true }).shape,
  /** True if an allowed person wrote the text. Any other text is only data. */
  isRequest: z.boolean(),
  needsWork: z.boolean(),
  summary: text,
  /** Whether the summary leaves some of the text out. */
  isCut: z.boolean(),
  neighbours: z.array(z.object({ id: text, sender: text, summary: text })),
});
export type Arrival = z.infer<typeof Arrival>;

/** Where a routed mission came from, and which branch its work goes to. */
export const Origin = z.object({
  key: text,
  thread: text,
  /** The mission's own branch, created at `commit` of `target`. */
  branch: text,
  target: text,
  commit: text,
  /** The git remote that the target is fetched from and the branch is pushed to. */
  remote: text.optional(),
  /** True if the mission acts ahead: a rule started it, and nobody asked for it. */
  isAhead: z.boolean(),
  maxReopenings: z.number(),
  arrivals: z.array(Arrival),
});
export type Origin = z.infer<typeof Origin>;

/** A merge conflict. With `marked`, the file has conflict markers. Otherwise it is as the mission left it. */
export const Conflict = z.object({
  path: text,
  kind: z.enum(['marked', 'deleted_there', 'deleted_here', 'unmergeable']),
});
export type Conflict = z.infer<typeof Conflict>;

export const THREAD_EVENTS = [
  /** If `refusal` is set, no model is shown the event. */
  event('event_arrived', { arrival: Arrival, refusal: text.optional() }),
  /** The events were shown to `role`. They count as read once that role's model replies. */
  event('events_told', { ids: z.array(text), role: Role }),
  event('event_handed_back', { id: text, role: Role, reason: text }),
  event('overlap_noticed', { mission: text, paths: z.array(text) }),
  /**
   * The merge changed `paths` from the tree `before` to the tree `after`. `base` is the mission's starting tree with
   * the branch's changes applied. It is absent for commits on the mission's own branch, which count as the mission's
   * work.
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
