import type { CommandHandlers } from '../../../engine/command-handlers';
import { checkedText } from '../../../engine/owner-text';
import type { STEERING_COMMANDS } from '../model/commands';

/** `approve` and `reject` apply to every feature's questions, so hosts/runner/answers.ts handles them. */
export const STEERING_HANDLERS: Omit<CommandHandlers<typeof STEERING_COMMANDS>, 'approve' | 'reject'> = {
  say(session, { text }) {
    session.record({ type: 'message_sent', text: checkedText(text) });
    return { text: 'The agents get your message before their next step.' };
  },
  pause(session) {
    if (!session.mission.halt)
      session.record({ type: 'mission_paused', reason: 'Paused by the owner.', cause: 'owner' });
    return { text: 'Paused.' };
  },
  stop(session) {
    if (session.mission.halt?.status !== 'stopped')
      session.record({ type: 'mission_stopped', reason: 'Stopped by the owner.' });
    return { text: 'Stopped.' };
  },
};
