import type { EventOf } from '../../../../core/events';
import type { Session } from '../../../../engine/session';

type Start = Pick<EventOf<'command_started'>, 'by' | 'command' | 'snapshot' | 'confined' | 'probe' | 'inCheckout'>;

/** Records that a command starts, and returns the id that its evidence will have. */
export function recordStart(session: Session, start: Start): string {
  const id = `E${session.mission.jobs.commandsStarted + 1}`;
  session.record({ type: 'command_started', id, ...start });
  return id;
}
