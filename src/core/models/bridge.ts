import * as z from 'zod';
import { Message, ToolSpec } from '../conversation';

/**
 * How a runner reaches the editor's own models. Each window listens on an owner-only socket, and names it in a file
 * of the bridge's folder. One connection carries `hello`, `open` and at most one `chat`, which closing it cancels.
 */
export const BRIDGE = { hello: 'hello', open: 'open', chat: 'chat', part: 'part' } as const;

export const BridgeAddress = z.object({ version: z.literal(1), socket: z.string() });
export type BridgeAddress = z.infer<typeof BridgeAddress>;

/** The window's answer to the runner's nonce, and its own for the runner. */
export const Greeting = z.object({ proof: z.string(), nonce: z.string() });
export type Greeting = z.infer<typeof Greeting>;

/**
 * What a side signs with the key, which itself never crosses the socket. Whoever takes over the path of a dead window's
 * socket thus learns nothing, and cannot pass a proof on to a living one.
 */
export function challenge(side: 'window' | 'runner', nonce: string, socket: string): string {
  return JSON.stringify([side, nonce, socket]);
}

/** The answer to `open`. Null if the window has no such model. */
export const Offer = z.object({ maxInputTokens: z.number() }).nullable();
export type Offer = z.infer<typeof Offer>;

export const Chat = z.object({ system: z.string(), tools: z.array(ToolSpec), messages: z.array(Message) });
export type Chat = z.infer<typeof Chat>;

/** `alive` stands for whatever else a model sends, such as its thinking, and for the window's pulse. */
export const Part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('call'), id: z.string(), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal('alive'), isOutput: z.boolean() }),
]);
export type Part = z.infer<typeof Part>;

export const ChatError = z.object({ name: z.string(), code: z.string(), message: z.string() });
export type ChatError = z.infer<typeof ChatError>;

/** The counts are by the model's own tokenizer, if it has one. */
export const ChatEnd = z.object({
  error: ChatError.optional(),
  tokens: z.object({ input: z.number(), output: z.number() }).optional(),
});
export type ChatEnd = z.infer<typeof ChatEnd>;
