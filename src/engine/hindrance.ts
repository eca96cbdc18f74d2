import { PutOff } from './agent/tool';
import type { Session } from './session';

/** Pauses the mission for what only the owner can clear. Gives what to throw, so that the work is tried again on resume. */
export function hindered(session: Session, reason: string): PutOff {
  if (!session.mission.halt) session.record({ type: 'mission_paused', reason, cause: 'fault' });
  return new PutOff();
}
