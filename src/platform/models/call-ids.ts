import { randomBytes } from 'node:crypto';
import type { Message, ToolCall } from '../../core/conversation';

/** Keeps each id that is new to the conversation and that any provider would take back. Makes up the others. */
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
