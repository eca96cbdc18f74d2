import * as z from 'zod';
import { Role } from '../../domain/conversation';
import { MAX_MESSAGE_LENGTH } from '../../domain/owner-command';

const name = z.string().max(1000);
const text = z.string().max(MAX_MESSAGE_LENGTH);

/** All that the dashboard's page can ask for. It names what it was shown, and never a command or a file. */
export const Request = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('start') }),
  z.object({ type: z.literal('choose'), key: name, text: text.optional() }),
  z.object({ type: z.literal('say'), text }),
  z.object({ type: z.literal('draft'), box: z.enum(['answer', 'message']), text }),
  z.object({ type: z.literal('seen') }),
  z.object({ type: z.literal('watch'), role: Role, conversation: name.optional() }),
  z.object({ type: z.literal('evidence'), assertion: name }),
  z.object({ type: z.literal('open'), what: z.enum(['slice', 'assertion', 'event', 'entry']), id: name }),
]);
export type Request = z.infer<typeof Request>;
