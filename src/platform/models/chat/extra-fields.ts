import { isObject, type JsonObject } from '../json';

const REASONING_NAMES = ['reasoning_content', 'reasoning', 'reasoning_text'];

/** Gathers what a delta holds besides text and calls. Gives the number of characters of reasoning in it. */
export function addMessageFields(gathered: JsonObject, { reasoning_details: details, ...fields }: JsonObject): number {
  // Some hosts send the same reasoning under two names.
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

/** For fields of unknown meaning: lists and text grow, unless the same value is merely sent again. */
export function mergeFields(gathered: JsonObject, fields: JsonObject): void {
  for (const [name, value] of Object.entries(fields)) {
    if (value === null || name === '__proto__') continue;
    const old = gathered[name];
    if (isObject(old) && isObject(value)) mergeFields(old, value);
    else if (Array.isArray(old) && Array.isArray(value)) for (const item of value) old.push(item);
    else gathered[name] = typeof old === 'string' && typeof value === 'string' && old !== value ? old + value : value;
  }
}

/** What is to be stored and sent back, if anything. */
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

/** OpenRouter streams one block of reasoning as many entries, and its signature in the last. */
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

/** Claude and Gemini refuse their own reasoning when it comes back unsigned. */
function lacksSignature({ type, format, signature }: JsonObject): boolean {
  return type === 'reasoning.text' && /^(anthropic|google)/.test(textOf(format)) && !signature;
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
