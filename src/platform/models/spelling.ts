import type { AssistantMessage, ToolCall } from '../../core/conversation';
import type { Dialect } from './dialect';
import { isObject, type JsonObject, parseJson } from './json';

/** A call never changes, and every request repeats all the earlier ones. */
const mended = new WeakMap<ToolCall, string>();

/** The fields that this model has not refused. */
export function accepted<Fields extends object>(fields: Fields, { omitted }: Dialect): Partial<Fields> {
  const kept = Object.entries(fields).filter(([name]) => !omitted.includes(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, cleaned(value)])) as Partial<Fields>;
}

/** What goes back of the fields that came with a reply or a call. */
export function replayed(extra: JsonObject | undefined, dialect: Dialect): JsonObject {
  if (!extra || (dialect.stale.length > 0 && dialect.stale.includes(JSON.stringify(extra)))) return {};
  return accepted(extra, dialect);
}

/**
 * For wires on which a reply is a list of parts that must go back in order. `extra.parts` has them, with only a place
 * of type `callType` for each call, whose id and arguments may since have been mended. Undefined if they do not fit.
 */
export function partsInOrder<Part>(
  reply: AssistantMessage,
  dialect: Dialect,
  callType: string,
  spellCall: (call: ToolCall) => Part,
): Part[] | undefined {
  const { parts } = replayed(reply.extra, dialect);
  if (!Array.isArray(parts) || !parts.every(isObject)) return undefined;
  const calls = reply.calls.map(spellCall);
  if (parts.filter(({ type }) => type === callType).length !== calls.length) return undefined;
  return parts.map((part) => (part.type === callType ? { ...part, ...calls.shift() } : part) as Part);
}

/** No provider takes back a reply that has neither text nor calls. */
export function isBlank({ text, calls }: AssistantMessage): boolean {
  return calls.length === 0 && !hasText(text);
}

export function hasText(text: string): boolean {
  return /\S/.test(wellFormed(text));
}

export function nameOf({ name }: ToolCall): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 64);
}

/** Servers parse the arguments of earlier calls, and refuse the whole request unless each is an object. */
export function argumentsOf(call: ToolCall): string {
  const text = mended.get(call) ?? mendedArguments(call);
  mended.set(call, text);
  return text;
}

function mendedArguments(call: ToolCall): string {
  const parsed = parseJson(call.arguments);
  if (!isObject(parsed)) return '{}';
  const mayEscapeSurrogate = /\\ud[89a-f]/i.test(call.arguments);
  return mayEscapeSurrogate
    ? JSON.stringify(parsed, (_, value: unknown) => cleaned(value))
    : wellFormed(call.arguments);
}

/** Cutting text can leave half a surrogate pair, which strict JSON parsers refuse. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '');
}

function cleaned(value: unknown): unknown {
  return typeof value === 'string' ? wellFormed(value) : value;
}
