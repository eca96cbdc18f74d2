/**
 * JSON has no bytes, no undefined, no Infinity and no signal. Each of these travels as a list that begins with its
 * kind, and so does a real list, so that no data can be taken for one of them.
 */
export function pack(value: unknown): unknown {
  if (value === undefined) return ['undefined'];
  if (value instanceof AbortSignal) return ['signal'];
  if (value instanceof Uint8Array) return ['bytes', Buffer.from(value).toString('base64')];
  if (typeof value === 'number' && !Number.isFinite(value)) return ['number', String(value)];
  return Array.isArray(value) ? ['list', value.map(pack)] : mapValues(value, pack);
}

/** `signal` stands in for the sender's. `text` is applied to each string. */
export function unpack(value: unknown, how: { signal?: AbortSignal; text?: (text: string) => string } = {}): unknown {
  if (typeof value === 'string') return how.text?.(value) ?? value;
  if (!Array.isArray(value)) return mapValues(value, (each) => unpack(each, how));
  const [kind, content] = value as unknown[];
  if (kind === 'list' && Array.isArray(content)) return content.map((each) => unpack(each, how));
  if (kind === 'bytes') return Buffer.from(String(content), 'base64');
  if (kind === 'number') return Number(content);
  return kind === 'signal' ? how.signal : undefined;
}

/** Every string in a value, and its bytes as text. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (value instanceof Uint8Array) return [Buffer.from(value).toString('latin1')];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

function mapValues(value: unknown, convert: (each: unknown) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, convert(each)]));
}
