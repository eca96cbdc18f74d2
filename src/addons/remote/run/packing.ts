/**
 * Encodes values that JSON cannot hold: bytes, undefined, non-finite numbers and abort signals. Each becomes an array
 * that starts with a tag. Real arrays are tagged too, so that data cannot be mistaken for an encoded value.
 */
export function pack(value: unknown): unknown {
  if (value === undefined) return ['undefined'];
  if (value instanceof AbortSignal) return ['signal'];
  if (value instanceof Uint8Array) return ['bytes', Buffer.from(value).toString('base64')];
  if (typeof value === 'number' && !Number.isFinite(value)) return ['number', String(value)];
  return Array.isArray(value) ? ['list', value.map(pack)] : mapValues(value, pack);
}

/** Reverses `pack`. `how.signal` replaces the sender's signal, and `how.text` is applied to each string. */
export function unpack(value: unknown, how: { signal?: AbortSignal; text?: (text: string) => string } = {}): unknown {
  if (typeof value === 'string') return how.text?.(value) ?? value;
  if (!Array.isArray(value)) return mapValues(value, (each) => unpack(each, how));
  const [kind, content] = value as unknown[];
  if (kind === 'list' && Array.isArray(content)) return content.map((each) => unpack(each, how));
  if (kind === 'bytes') return Buffer.from(String(content), 'base64');
  if (kind === 'number') return Number(content);
  return kind === 'signal' ? how.signal : undefined;
}

/** Returns every string in a value, including byte arrays decoded as text. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (value instanceof Uint8Array) return [Buffer.from(value).toString('latin1')];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

function mapValues(value: unknown, convert: (each: unknown) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, convert(each)]));
}
