import type { CommandHandlers } from '../../../engine/command-handlers';
import { readOwnerImages } from '../../../engine/owner-images';
import { checkedText } from '../../../engine/owner-text';
import { saveAttachment } from '../../../platform/store/attachment-files';
import type { STEERING_COMMANDS } from '../model/commands';

/** `approve` and `reject` apply to every feature's questions, so hosts/runner/answers.ts handles them. */
export const STEERING_HANDLERS: Omit<CommandHandlers<typeof STEERING_COMMANDS>, 'approve' | 'reject'> = {
  say(session, { text: written, image: files }) {
    const text = checkedText(written);
    const { root } = session.repository;
    const { images, warnings } = readOwnerImages({
      files,
      text,
      folder: root,
      root,
      secrets: session.mission.options.secrets,
    });
    const attachments = images.map((image) => saveAttachment(session.store, image));
    session.record({ type: 'message_sent', text, ...(attachments.length > 0 && { images: attachments }) });
    return { text: 'The agents get your message before their next step.', ...(warnings.length > 0 && { warnings }) };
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
