import { DeferredToolCall } from '../../../engine/agent/tool';
import type { Session } from '../../../engine/session';

/** Pauses the mission for a fault that only the owner can fix. Throw the result, so that the work is retried on resume. */
export function pauseForFault(session: Session, reason: string): DeferredToolCall {
  if (!session.mission.halt) session.record({ type: 'mission_paused', reason, cause: 'fault' });
  return new DeferredToolCall();
}
