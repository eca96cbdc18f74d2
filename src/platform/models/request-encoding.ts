import type { AssistantMessage, ToolCall } from '../../core/conversation';
import type { Image } from '../../core/image';
import { memoize } from '../../lib/memoize';
import { isObject, type JsonObject, parseJson } from '../../lib/parse-json';
import type { Dialect } from './dialect';

/** Returns `fields` without those that this model has rejected. */
export function accepted<Fields extends object>(fields: Fields, { omitted }: Dialect): Partial<Fields> {
  const kept = Object.entries(fields).filter(([name]) => !omitted.includes(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, cleaned(value)])) as Partial<Fields>;
}

/** Returns the provider's extra fields of a reply or a call, without those that the model has rejected. */
export function replayed(extra: JsonObject | undefined, dialect: Dialect): JsonObject {
  if (!extra || (dialect.stale.length > 0 && dialect.stale.includes(JSON.stringify(extra)))) return {};
  return accepted(extra, dialect);
}

/**
 * Rebuilds a reply for a protocol in which its parts must go back in their original order. `extra.parts` has only a
 * placeholder of type `callType` for each call, whose id and arguments may have been repaired since. Returns undefined
 * if the parts do not match the calls.
 */
export function partsInOrder<Part>(
  reply: AssistantMessage,
  dialect: Dialect,
  callType: string,
  encodeCall: (call: ToolCall) => Part,
): Part[] | undefined {
  const { parts } = replayed(reply.extra, dialect);
  if (!Array.isArray(parts) || !parts.every(isObject)) return undefined;
  const calls = reply.calls.map(encodeCall);
  if (parts.filter(({ type }) => type === callType).length !== calls.length) return undefined;
  return parts.map((part) => (part.type === callType ? { ...part, ...calls.shift() } : part) as Part);
}

/** Whether a reply has neither text nor calls. Every provider rejects such a reply in the history. */
export function isBlank({ text, calls }: AssistantMessage): boolean {
  return calls.length === 0 && !hasText(text);
}

export function hasText(text: string): boolean {
  return /\S/.test(wellFormed(text));
}

export function dataUrlOf({ mediaType, data }: Image): string {
  return `data:${mediaType};base64,${data}`;
}

export function nameOf({ name }: ToolCall): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 64);
}

/**
 * Returns a call's arguments as a valid JSON object. Servers reject a request if an earlier call has anything else.
 * It is cached, because every request repeats all the earlier calls.
 */
export const argumentsOf = memoize(repairedArguments);

function repairedArguments(call: ToolCall): string {
  const parsed = parseJson(call.arguments);
  if (!isObject(parsed)) return '{}';
  const mayEscapeSurrogate = /\\ud[89a-f]/i.test(call.arguments);
  return mayEscapeSurrogate
    ? JSON.stringify(parsed, (_, value: unknown) => cleaned(value))
    : wellFormed(call.arguments);
}

/** Removes lone surrogates, which truncating text can leave and which strict JSON parsers reject. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '');
}

function cleaned(value: unknown): unknown {
  return typeof value === 'string' ? wellFormed(value) : value;
}
