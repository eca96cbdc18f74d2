import { isObject, parseJson } from '../../../lib/parse-json';

const MAX_DEPTH = 5;
const MAX_KEYS = 30;
const MAX_LENGTH = 1000;

/** Returns a type-like outline of a JSON text, or undefined if the text is not JSON. */
export function shapeOf(text: string): string | undefined {
  const value = parseJson(text);
  if (value === undefined) return undefined;
  const shape = outline([value], 0);
  return shape.length > MAX_LENGTH ? `${shape.slice(0, MAX_LENGTH)}...` : shape;
}

/** Builds one outline for all the values at the same position, such as the items of a list. */
function outline(values: unknown[], depth: number): string {
  const lists = values.filter((value): value is unknown[] => Array.isArray(value));
  const records = values.filter(isObject);
  const plain = values.filter((value) => typeof value !== 'object').map((value) => typeof value);
  const isDeep = depth >= MAX_DEPTH;
  return [
    ...(records.length > 0 ? [isDeep ? '{...}' : fields(records, depth + 1)] : []),
    ...(lists.length > 0 ? [`[${isDeep ? '...' : outline(lists.flat(), depth + 1)}]`] : []),
    ...new Set(plain),
    ...(values.includes(null) ? ['null'] : []),
  ].join(' | ');
}

function fields(records: Record<string, unknown>[], depth: number): string {
  const keys = [...new Set(records.flatMap((record) => Object.keys(record)))];
  const shown = keys.slice(0, MAX_KEYS).map((key) => {
    const values = records.filter((record) => Object.hasOwn(record, key)).map((record) => record[key]);
    const name = /^[\w$]+$/.test(key) ? key : JSON.stringify(key);
    return `${name}${values.length < records.length ? '?' : ''}: ${outline(values, depth)}`;
  });
  return keys.length === 0 ? '{}' : `{ ${[...shown, ...(keys.length > MAX_KEYS ? ['...'] : [])].join(', ')} }`;
}
