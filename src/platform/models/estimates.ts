import { type AssistantMessage, estimateTokens, imagesOf, type Message, type Usage } from '../../core/conversation';
import { estimateImageTokens } from '../../core/image';
import { memoize } from '../../lib/memoize';
import type { ModelRequest } from './model';

/** Estimates the usage of a reply that came without token counts. */
export function estimateUsage(request: ModelRequest, reply: AssistantMessage): Usage {
  const reasoning = Object.values(reply.extra ?? {}).filter((value) => typeof value === 'string');
  const outputTokens = tokensOf(reply) + estimateTokens(reasoning.join(''));
  return { inputTokens: estimateInput(request), cachedTokens: 0, outputTokens, estimated: true };
}

export function estimateInput({ system, tools, messages }: ModelRequest): number {
  return messages.reduce((sum, message) => sum + tokensOf(message), estimateTokens(system + JSON.stringify(tools)));
}

/**
 * Estimates the tokens in `characters` of streamed output. Non-ASCII characters are counted in `source`, the raw piece.
 * The result is not rounded, since the error would accumulate.
 */
export function estimatePiece(characters: number, source: string): number {
  const wide = Math.min(characters, source.match(/[^\0-\x7f]/g)?.length ?? 0);
  return (characters - wide) / 3.5 + wide;
}

/** The estimate is cached, because messages never change, and every request repeats all the earlier ones. */
const tokensOf = memoize((message: Message): number => {
  const calls = message.role === 'assistant' ? message.calls : [];
  return calls.reduce(
    (sum, call) => sum + estimateTokens(call.name + call.arguments),
    estimateTokens(message.text) + estimateImageTokens(imagesOf(message)),
  );
});
