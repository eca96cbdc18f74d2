import type { Session } from '../../../engine/session';
import { queue } from '../../../platform/workspace/queue';

const queues = new WeakMap<Session, ReturnType<typeof queue>>();

/**
 * Runs a task once the mission's earlier ones have ended. A proof and a hunk's tests take turns in this way, so that
 * they share one warm checkout, and a suite with a fixed port or database never meets itself.
 */
export function inTurn<Result>(session: Session, task: () => Promise<Result>): Promise<Result> {
  const enqueue = queues.get(session) ?? queue();
  queues.set(session, enqueue);
  return enqueue(task);
}
