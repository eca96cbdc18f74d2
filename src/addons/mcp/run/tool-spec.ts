import { createHash } from 'node:crypto';
import type { ToolSpec } from '../../../core/conversation';
import { oneLine } from '../../../lib/text';

export const MCP_PREFIX = 'mcp__';

const MAX_NAME = 64;
const MAX_DEPTH = 8;
/** Limits the expansion of `$ref`, which can make a small schema endless. */
const MAX_NODES = 500;
const TYPES = ['object', 'array', 'string', 'number', 'integer', 'boolean'];

/** A tool as its server lists it. */
export interface ListedTool {
  name: string;
  description?: string;
  inputSchema: unknown;
}

type Schema = Record<string, unknown>;

export function specOfListed(server: string, { name, description = '', inputSchema }: ListedTool): ToolSpec {
  const { properties = {}, required } = plainSchemaOf(inputSchema);
  return {
    name: legalName(server, name),
    description: oneLine(description, 1024) || oneLine(`${name}, of the MCP server ${server}`, 200),
    parameters: { type: 'object', properties, required },
  };
}

/** Returns a tool name that providers accept. It does not depend on other tools, so it is stable. */
function legalName(server: string, tool: string): string {
  const name = `${MCP_PREFIX}${server}__${tool}`;
  const isPlain = (part: string): boolean => /^[a-z\d]+([_-][a-z\d]+)*$/i.test(part);
  if (name.length <= MAX_NAME && isPlain(server) && isPlain(tool)) return name;
  const hash = createHash('sha256').update(`${server}\0${tool}`).digest('hex').slice(0, 8);
  const readable = `${MCP_PREFIX}${server.slice(0, 20)}__${tool}`.replace(/[^\w-]/g, '_');
  return `${readable.slice(0, MAX_NAME - hash.length - 2)}__${hash}`;
}

/** Reduces a schema to the keywords that every provider accepts. The server still validates against the full schema. */
function plainSchemaOf(root: unknown): Schema {
  let nodes = 0;

  /** Resolves references and unions. A union keeps its first type, and merges all of its members of that type. */
  const flat = (node: unknown, path: unknown[]): Schema => {
    if (++nodes > MAX_NODES || path.length > MAX_DEPTH * 4 || path.includes(node)) return { type: 'object' };
    const { $ref, allOf, anyOf, oneOf, const: only, ...own } = objectOf(node);
    const inner = (each: unknown): Schema => flat(each, [...path, node]);
    const options = listOf(anyOf ?? oneOf).map(inner);
    const kind = options.map(typeOf).find(Boolean);
    const alike = options.filter((option) => typeOf(option) === kind);
    const values = alike.every((option) => option.enum) ? alike.flatMap((option) => listOf(option.enum)) : [];
    const required = listOf(alike[0]?.required).filter((name) => alike.every((o) => listOf(o.required).includes(name)));
    return merged([
      ...(alike.length > 0 ? [{ ...merged(alike), required, enum: values }] : []),
      ...(typeof $ref === 'string' ? [inner(pointedAt(root, $ref))] : []),
      ...listOf(allOf).map(inner),
      only === undefined ? own : { ...own, enum: [only] },
    ]);
  };

  const plain = (node: unknown, path: unknown[]): Schema => {
    const schema = flat(node, path);
    const type = typeOf(schema) ?? 'string';
    const inner = (each: unknown): Schema => plain(each, [...path, node]);
    const values = listOf(schema.enum).filter((value) => value !== null);
    const isEnum = type === 'string' && values.length > 0 && values.every((value) => typeof value === 'string');
    const notes = [
      typeof schema.description === 'string' && oneLine(schema.description, 500),
      !isEnum && values.length > 0 && oneLine(`One of ${JSON.stringify(values)}.`, 200),
    ];
    const members = type === 'object' && path.length < MAX_DEPTH ? Object.entries(objectOf(schema.properties)) : [];
    const required = members.map(([name]) => name).filter((name) => listOf(schema.required).includes(name));
    return {
      type,
      description: notes.filter(Boolean).join(' ') || undefined,
      enum: isEnum ? [...new Set(values)] : undefined,
      items: type === 'array' ? inner([schema.items ?? schema.prefixItems].flat()[0] ?? {}) : undefined,
      properties: type === 'object' ? Object.fromEntries(members.map(([k, each]) => [k, inner(each)])) : undefined,
      required: required.length > 0 ? required : undefined,
    };
  };

  return plain({ ...objectOf(root), type: 'object' }, []);
}

function merged(parts: Schema[]): Schema {
  return {
    ...Object.fromEntries(parts.flatMap((part) => Object.entries(part))),
    properties: Object.fromEntries(parts.flatMap((part) => Object.entries(objectOf(part.properties)))),
    required: parts.flatMap((part) => listOf(part.required)),
  };
}

function typeOf({ type, properties, items, enum: values }: Schema): string | undefined {
  const implied = Object.keys(objectOf(properties)).length > 0 ? 'object' : items ? 'array' : typeof listOf(values)[0];
  return [type ?? implied].flat().find((each): each is string => TYPES.includes(each as string));
}

function pointedAt(root: unknown, reference: string): unknown {
  const steps = reference.split('/').slice(1);
  return steps.reduce((node, step) => objectOf(node)[step.replaceAll('~1', '/').replaceAll('~0', '~')], root);
}

function objectOf(value: unknown): Schema {
  return typeof value === 'object' && value !== null ? (value as Schema) : {};
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
