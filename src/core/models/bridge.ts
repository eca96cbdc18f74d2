import * as z from 'zod';
import { Message, ToolSpec } from '../conversation';

/**
 * The protocol by which a runner uses the editor's own models. Each window listens on an owner-only socket, and writes
 * its address to a file in the bridge's folder. A connection carries `hello`, `open` and at most one `chat`. Closing
 * the connection cancels the chat.
 */
export const BRIDGE = { hello: 'hello', open: 'open', chat: 'chat', part: 'part' } as const;

export const BridgeAddress = z.object({ version: z.literal(1), socket: z.string() });
export type BridgeAddress = z.infer<typeof BridgeAddress>;

/** The window's signature of the runner's nonce, and a nonce for the runner to sign in turn. */
export const Greeting = z.object({ proof: z.string(), nonce: z.string() });
export type Greeting = z.infer<typeof Greeting>;

/**
 * Returns the text that one side signs with the shared key. The key never crosses the socket, so a process that takes
 * over a dead window's socket path learns nothing, and cannot replay a signature to a live window.
 */
export function challenge(side: 'window' | 'runner', nonce: string, socket: string): string {
  return JSON.stringify([side, nonce, socket]);
}

/** The reply to `open`. Null if the window has no such model. */
export const Offer = z.object({ maxInputTokens: z.number() }).nullable();
export type Offer = z.infer<typeof Offer>;

export const Chat = z.object({ system: z.string(), tools: z.array(ToolSpec), messages: z.array(Message) });
export type Chat = z.infer<typeof Chat>;

/** One piece of a streamed reply. `alive` stands for other output, such as thinking, and for the window's heartbeat. */
export const Part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('call'), id: z.string(), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal('alive'), isOutput: z.boolean() }),
]);
export type Part = z.infer<typeof Part>;

export const ChatError = z.object({ name: z.string(), code: z.string(), message: z.string() });
export type ChatError = z.infer<typeof ChatError>;

/** The end of a chat. `tokens` are counted by the model's own tokenizer, if it has one. */
export const ChatEnd = z.object({
  error: ChatError.optional(),
  tokens: z.object({ input: z.number(), output: z.number() }).optional(),
});
export type ChatEnd = z.infer<typeof ChatEnd>;
