import { DeferredToolCall } from '../../../engine/agent/tool';
import type { Session } from '../../../engine/session';

/** Pauses the mission for what only the owner can clear. Gives what to throw, so that the work is tried again on resume. */
export function hindered(session: Session, reason: string): DeferredToolCall {
  if (!session.mission.halt) session.record({ type: 'mission_paused', reason, cause: 'fault' });
  return new DeferredToolCall();
}
