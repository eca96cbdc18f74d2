import { MAX_MESSAGE_LENGTH, type OwnerCommand } from '../domain/owner-command';
import { Refusal } from '../domain/refusal';
import { approve, reject } from './answers';
import type { Session } from './session';

/** Carries out an owner's command, the same way with a runner alive or without one. */
export async function obey(session: Session, command: OwnerCommand): Promise<void> {
  const { mission } = session;
  if (command.type === 'report_save') return void session.saves.set(command.path, session.host.now());
  if (mission.proof) throw new Refusal(`Mission ${mission.id} is done already.`);
  switch (command.type) {
    case 'approve':
      return approve(session, { question: command.question, unattended: false });
    case 'reject':
      return reject(session, checked(command.text), command.question);
    case 'say':
      return session.record({ type: 'message_sent', text: checked(command.text) });
    case 'pause':
      if (mission.halt) return;
      return session.record({ type: 'mission_paused', reason: 'Paused by the owner.', cause: 'owner' });
    case 'stop':
      if (mission.halt?.status === 'stopped') return;
      return session.record({ type: 'mission_stopped', reason: 'Stopped by the owner.' });
  }
}

function checked(text: string): string {
  if (!text.trim()) throw new Refusal('The text is empty.');
  if (text.length > MAX_MESSAGE_LENGTH) {
    throw new Refusal(
      `The text is over the limit of ${MAX_MESSAGE_LENGTH} characters. Put it in a file, and name that.`,
    );
  }
  return text.trim();
}
