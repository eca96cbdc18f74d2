import { overlappedValidation } from '../../../core/queue';
import type { Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import { memoize } from '../../../lib/memoize';
import { queue } from '../../../platform/workspace/queue';
import { isWorthSecondCheckout } from '../model/overlap';

const queueOf = memoize(queue);

/**
 * Runs a task once the mission's earlier ones have ended. A proof and a hunk's tests take turns in this way, so that
 * they share one warm checkout, and a suite with a fixed port or database never meets itself.
 */
export function inTurn<Result>(session: Session, task: () => Promise<Result>): Promise<Result> {
  return queueOf(session)(task);
}

/** Like `inTurn`, for a task on `tree`. A later slice's handoff does not wait for a milestone's slow experiments. */
export function inTurnFor<Result>(session: Session, tree: Snapshot, task: () => Promise<Result>): Promise<Result> {
  const beside = overlappedValidation(session.mission);
  const isAhead = beside && !beside.experiments && beside.snapshot !== tree;
  return isAhead && isWorthSecondCheckout(session.mission, beside) ? task() : inTurn(session, task);
}
