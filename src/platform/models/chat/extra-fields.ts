import { isObject, type JsonObject } from '../../../lib/parse-json';

const REASONING_NAMES = ['reasoning_content', 'reasoning', 'reasoning_text'];

/** Accumulates a delta's fields other than text and calls. Returns the number of characters of reasoning in it. */
export function addMessageFields(gathered: JsonObject, { reasoning_details: details, ...fields }: JsonObject): number {
  // Some providers send the same reasoning under two field names.
  const names = REASONING_NAMES.filter((name) => typeof fields[name] === 'string');
  const name = names.find((candidate) => fields[candidate]) ?? names[0];
  const reasoning = name ? textOf(fields[name]) : '';
  if (name) gathered[name] = textOf(gathered[name]) + reasoning;
  for (const taken of names) delete fields[taken];
  mergeFields(gathered, fields);

  if (!Array.isArray(details)) return reasoning.length;
  const entries = (gathered.reasoning_details ??= []) as JsonObject[];
  const lengths = details.filter(isObject).map((detail) => addDetail(entries, detail));
  return Math.max(reasoning.length, ...lengths);
}

/** Merges fields of unknown meaning. Lists and strings are appended to, unless a string is simply repeated. */
export function mergeFields(gathered: JsonObject, fields: JsonObject): void {
  for (const [name, value] of Object.entries(fields)) {
    if (value === null || name === '__proto__') continue;
    const old = gathered[name];
    if (isObject(old) && isObject(value)) mergeFields(old, value);
    else if (Array.isArray(old) && Array.isArray(value)) for (const item of value) old.push(item);
    else gathered[name] = typeof old === 'string' && typeof value === 'string' && old !== value ? old + value : value;
  }
}

/** Returns the accumulated fields to store with the reply and send back later, or undefined if there are none. */
export function finishedFields(gathered: JsonObject): JsonObject | undefined {
  const fields = { ...gathered };
  if (REASONING_NAMES.some((name) => fields[name])) {
    for (const name of REASONING_NAMES) if (fields[name] === '') delete fields[name];
  }
  if (Array.isArray(fields.reasoning_details)) {
    fields.reasoning_details = fields.reasoning_details.filter(isObject).filter((detail) => !lacksSignature(detail));
  }
  return Object.keys(fields).length > 0 ? fields : undefined;
}

/**
 * Joins reasoning entries. OpenRouter streams one block of reasoning as many entries, with the signature in the last.
 */
function addDetail(entries: JsonObject[], detail: JsonObject): number {
  const field = detail.type === 'reasoning.summary' ? 'summary' : detail.type === 'reasoning.text' ? 'text' : undefined;
  const last = entries.at(-1);
  if (field && last && last.type === detail.type && last.index === detail.index && !last.signature) {
    const text = textOf(last[field]) + textOf(detail[field]);
    for (const [name, value] of Object.entries(detail)) last[name] ||= value;
    last[field] = text;
  } else {
    entries.push(detail);
  }
  return textOf(detail[field ?? 'data']).length;
}

/** Claude and Gemini reject their own reasoning if it is sent back without its signature. */
function lacksSignature({ type, format, signature }: JsonObject): boolean {
  return type === 'reasoning.text' && /^(anthropic|google)/.test(textOf(format)) && !signature;
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
