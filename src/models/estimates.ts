import { estimateTokens, type AssistantMessage, type Message, type Usage } from '../domain/conversation';
import type { ModelRequest } from './model';

/** For a reply that came without counts. */
export function estimateUsage(request: ModelRequest, reply: AssistantMessage): Usage {
  const reasoning = Object.values(reply.extra ?? {}).filter((value) => typeof value === 'string');
  const outputTokens = tokensOf(reply) + estimateTokens(reasoning.join(''));
  return { inputTokens: estimateInput(request), cachedTokens: 0, outputTokens, estimated: true };
}

export function estimateInput({ system, tools, messages }: ModelRequest): number {
  return messages.reduce((sum, message) => sum + tokensOf(message), estimateTokens(system + JSON.stringify(tools)));
}

function tokensOf(message: Message): number {
  const calls = message.role === 'assistant' ? message.calls : [];
  return calls.reduce((sum, call) => sum + estimateTokens(call.name + call.arguments), estimateTokens(message.text));
}
