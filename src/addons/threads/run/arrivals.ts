import type { CommandOf } from '../../../app/commands';
import type { Role } from '../../../core/conversation';
import type { Outcome } from '../../../core/owner-command';
import type { PendingMessage } from '../../../engine/agent/agent';
import type { Session } from '../../../engine/session';
import { excerpt } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { saveEvidence } from '../../../platform/store/evidence-files';
import type { MissionStore } from '../../../platform/store/layout';
import { arrivalOf, refusalOf } from '../model/arrival';
import { arrivalsFor } from '../model/audience';
import type { DeliveredEvent } from '../schema/route';
import { describeArrival, describeMerged, describeOverlap } from './thread-briefs';

const MAX_STORED = 1 << 20;

/** Records an outside event, unless one with the same key was already delivered. */
export async function receive(session: Session, delivery: DeliveredEvent): Promise<Outcome> {
  const { mission, store, provider } = session;
  // A remote worktree is assumed to exist, so that events can be recorded while its machine is offline.
  const hasWorktree =
    !mission.place || mission.remote.machine !== undefined || (await provider.hasWorktree(mission.place));
  const { origin, arrivals, pushed, discarded } = mission.threads;
  if (!origin) throw new UserError(`The router did not start mission ${mission.id}, so it takes no outside events.`);
  const known = arrivals.find(({ key }) => key === delivery.trigger.key);
  if (known) return { text: `It was delivered before, as ${known.id}.` };
  // Ids can collide, because a router with a new journal counts from 1 again.
  const id = arrivals.some((each) => each.id === delivery.id) ? `${delivery.id}-${arrivals.length}` : delivery.id;
  const arrival = arrivalOf(delivery, { id, isOpening: false, pushed: pushed?.commit });
  const refusal = refusalOf(mission, arrival, discarded === undefined && hasWorktree);
  storeFullText(store, id, delivery);
  session.record({ type: 'event_arrived', arrival, refusal });
  return { text: refusal ?? `Delivered as ${id}.` };
}

/** Stores the event's full text as evidence, where the `recall` tool can find it. */
export function storeFullText(store: MissionStore, id: string, { trigger }: DeliveredEvent): void {
  const text = excerpt(trigger.text, MAX_STORED, (count) => `[${count} characters are not stored]`);
  saveEvidence(store, id, 'txt', text);
}

export function noticeOverlap(session: Session, { mission, paths }: CommandOf<'overlap'>): Outcome {
  if (!session.mission.threads.overlaps.has(mission)) session.record({ type: 'overlap_noticed', mission, paths });
  return { text: 'The agents are told before their next step.' };
}

/** Returns the messages that tell this role of outside events, overlapping missions and the latest merge. */
export function threadMessages(session: Session, role: Role): PendingMessage[] {
  const { mission } = session;
  const arrivals = arrivalsFor(mission, role).map((arrival) => ({
    key: `event:${arrival.key}`,
    text() {
      if (arrival.state === 'unread' && role !== 'acceptance')
        session.record({ type: 'events_told', ids: [arrival.id], role });
      return describeArrival(arrival, role);
    },
  }));
  if (role === 'acceptance') return arrivals;
  return [
    ...arrivals,
    ...[...mission.threads.overlaps].map(([id, paths]) => ({
      key: `overlap:${id}`,
      text: () => describeOverlap(id, paths),
    })),
    ...mission.threads.merges
      .slice(-1)
      .map((merge) => ({ key: `merge:${merge.seq}`, text: () => describeMerged(merge) })),
  ];
}
