import { randomBytes } from 'node:crypto';
import type { Message, ToolCall } from '../../core/conversation';
import { nameOf } from './request-encoding';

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

/** Whether an id has the form that Kimi K2 gives its calls. */
export function isNumberedId(id: string): boolean {
  return /^functions\.[\w-]+:\d+$/.test(id);
}

/**
 * Gives every call the id `functions.NAME:INDEX`, counted through the conversation. Kimi K2 imitates the ids that it sees,
 * and its servers cannot parse a call with any other. The stored ids stay as they are, since other providers reject these.
 */
export function withNumberedIds(messages: readonly Message[]): Message[] {
  const ids = new Map<string, string>();
  let index = 0;
  return messages.map((message) => {
    if (message.role === 'tool') return { ...message, call: ids.get(message.call) ?? message.call };
    if (message.role !== 'assistant') return message;
    const calls = message.calls.map((call) => {
      const id = `functions.${nameOf(call)}:${index++}`;
      ids.set(call.id, id);
      return { ...call, id };
    });
    return { ...message, calls };
  });
}
