import * as z from 'zod';
import { Role } from '../../core/conversation';

const name = z.string().max(1000);
/** A text that is too long is kept as a draft too. The runner refuses it, and says why. */
const text = z.string();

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
