import * as z from 'zod';
import { Role } from '../../core/conversation';

const name = z.string().max(1000);
/** Deliberately unlimited: overlong text is still saved as a draft, and the runner rejects it with a reason. */
const text = z.string();

/** Every request that the webview can send. Requests refer to items that it was shown, never to commands or files. */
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
