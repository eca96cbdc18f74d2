import * as z from 'zod';
import { Image, omittedImageLabel } from './image';
import { Protocol } from './models/providers';

export const Role = z.enum(['master', 'development', 'acceptance']);
export type Role = z.infer<typeof Role>;

export const ROLE_NAMES: Record<Role, string> = {
  master: 'Master',
  development: 'Development',
  acceptance: 'Acceptance',
};

/** A reasoning model's effort level. No model supports all of these. */
export const Effort = z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']);
export type Effort = z.infer<typeof Effort>;

/** Fields that a provider sent and wants back unchanged, such as reasoning and signatures. */
const Extra = z.record(z.string(), z.unknown());

/** `arguments` is the text that the model sent, which need not be valid JSON. */
export const ToolCall = z.object({ id: z.string(), name: z.string(), arguments: z.string(), extra: Extra.optional() });
export type ToolCall = z.infer<typeof ToolCall>;

export const AssistantMessage = z.object({
  role: z.literal('assistant'),
  /** The model that wrote the reply. `extra` is sent back only to this model, over the same protocol. */
  model: z.string(),
  /** The protocol that the reply came over. Absent means `chat`. */
  wire: Protocol.optional(),
  text: z.string(),
  calls: z.array(ToolCall),
  extra: Extra.optional(),
});
export type AssistantMessage = z.infer<typeof AssistantMessage>;

const Images = z.array(Image).optional();

export const Message = z.discriminatedUnion('role', [
  /** `keys` identify the pending messages that this one includes, so that none is repeated after a restart. */
  z.object({ role: z.literal('user'), text: z.string(), keys: z.array(z.string()).optional(), images: Images }),
  AssistantMessage,
  z.object({ role: z.literal('tool'), call: z.string(), text: z.string(), images: Images }),
]);
export type Message = z.infer<typeof Message>;

export function imagesOf(message: Message): Image[] {
  return (message.role !== 'assistant' && message.images) || [];
}

/** Replaces some of a message's images with a line that says `why` the model cannot see them. */
export function withoutImages(message: Message, isOmitted: (image: Image) => boolean, why: string): Message {
  const omitted = imagesOf(message).filter(isOmitted);
  if (message.role === 'assistant' || omitted.length === 0) return message;
  const text = [message.text, ...omitted.map(({ name }) => omittedImageLabel(name, why))].join('\n');
  return { ...message, text, images: imagesOf(message).filter((image) => !omitted.includes(image)) };
}

/**
 * True if every tool call has its result and every result its call, as providers require. The last message's calls may
 * still be unanswered.
 */
export function hasPairedCalls(messages: Message[]): boolean {
  let open: string[] = [];
  for (const message of messages) {
    if (message.role === 'tool') {
      if (!open.includes(message.call)) return false;
      open.splice(open.indexOf(message.call), 1);
    } else if (open.length > 0) return false;
    else if (message.role === 'assistant') open = message.calls.map(({ id }) => id);
  }
  return true;
}

export const ToolSpec = z.object({ name: z.string(), description: z.string(), parameters: Extra });
export type ToolSpec = z.infer<typeof ToolSpec>;

/** The part of a conversation that never changes. */
export const Prefix = z.object({ system: z.string(), tools: z.array(ToolSpec) });
export type Prefix = z.infer<typeof Prefix>;

/**
 * `cachedTokens` were read from the prompt cache and `writtenTokens` put into it, and both are part of `inputTokens`.
 * `estimated` marks a reply for which the provider gave no counts.
 */
export const Usage = z.object({
  inputTokens: z.number(),
  cachedTokens: z.number(),
  writtenTokens: z.number().optional(),
  outputTokens: z.number(),
  cost: z.number().optional(),
  estimated: z.boolean().optional(),
});
export type Usage = z.infer<typeof Usage>;

export const NO_USAGE: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 };

/** Estimates on the high side: code has under four ASCII characters to a token, and Chinese about one. */
export function estimateTokens(text: string): number {
  let wide = 0;
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) > 0x7f) wide++;
  return Math.ceil((text.length - wide) / 3.5) + wide;
}
