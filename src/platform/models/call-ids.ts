import { randomBytes } from 'node:crypto';
import type { Message, ToolCall } from '../../core/conversation';

/** Replaces each call id that the conversation has already used, or that some provider would reject, with a new one. */
export function withUniqueIds(calls: ToolCall[], history: readonly Message[]): ToolCall[] {
  const used = new Set<string>();
  for (const message of history) if (message.role === 'assistant') for (const { id } of message.calls) used.add(id);
  return calls.map((call) => {
    let { id } = call;
    while (used.has(id) || !/^[\w-]{1,40}$/.test(id)) id = `call_${randomBytes(8).toString('hex')}`;
    used.add(id);
    return { ...call, id };
  });
}
