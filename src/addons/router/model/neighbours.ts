import type { Router, StoredTrigger } from '../schema/state';

const MAX_NEIGHBOURS = 3;
/** How far back to look in a chat channel. A message that opens a thread often refers to what was just said there. */
const NEAR_MS = 10 * 60_000;
const MAX_LOOK_BACK = 200;

/** Returns the triggers just before this one in its thread, or else in its chat channel, oldest first. */
export function neighboursOf(router: Router, trigger: StoredTrigger): StoredTrigger[] {
  const inThread = (router.threads.get(trigger.thread)?.triggers ?? []).filter(({ seq }) => seq < trigger.seq);
  if (inThread.length > 0 || !['slack', 'feishu'].includes(trigger.source)) return inThread.slice(-MAX_NEIGHBOURS);
  const number = Number(trigger.id.slice(1));
  return Array.from({ length: MAX_LOOK_BACK }, (_, index) => router.triggers.get(`T${number - MAX_LOOK_BACK + index}`))
    .flatMap((each) => (each?.source === trigger.source && each.place === trigger.place ? each : []))
    .filter(({ at }) => Date.parse(trigger.at) - Date.parse(at) < NEAR_MS)
    .slice(-MAX_NEIGHBOURS);
}
