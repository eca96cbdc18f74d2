import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

/** What a zod schema accepts, as JSON Schema. Formats keep their names and lose their patterns, which are zod's own. */
export function jsonSchemaOf(schema: z.ZodType): Schema {
  const json = z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => void (jsonSchema.format && delete jsonSchema.pattern),
  });
  delete json.$schema;
  return json;
}

/** Says where `now` would refuse a value that `old` accepted, or drop one of its fields. When in doubt, it reports. */
export function breakingChanges(old: Schema, now: Schema, path: string): string[] {
  const [olds, nows] = [alternativesOf(old), alternativesOf(now)];
  return olds.flatMap((each) => {
    const attempts = nows.map((candidate) => compare(each, candidate, path));
    return attempts.toSorted((a, b) => a.length - b.length)[0];
  });
}

function alternativesOf(schema: Schema): Schema[] {
  const { anyOf, oneOf, enum: values, ...rest } = schema;
  const branches = anyOf ?? oneOf;
  if (branches) return branches.flatMap((branch) => alternativesOf({ ...rest, ...branch }));
  if (values) return values.map((value) => ({ ...rest, const: value }));
  return Array.isArray(rest.type) ? rest.type.map((type) => ({ ...rest, type })) : [schema];
}

function compare(old: Schema, now: Schema, path: string): string[] {
  const { properties = {}, required = [], ...constraints } = now;
  return [
    ...Object.entries(old.properties ?? {}).flatMap(([name, field]) =>
      name in properties
        ? breakingChanges(field as Schema, properties[name] as Schema, `${path}.${name}`)
        : `${path}.${name} is gone`,
    ),
    ...required.filter((name) => !old.required?.includes(name)).map((name) => `${path}.${name} is now required`),
    ...Object.entries(constraints).flatMap(([keyword, value]) => {
      const was = old[keyword];
      if (['items', 'additionalProperties', 'propertyNames'].includes(keyword) && typeof value === 'object')
        return breakingChanges((was ?? {}) as Schema, value as Schema, `${path}.*`);
      return isNoStricter(keyword, was, value) ? [] : `${path} has a new ${keyword} (was ${JSON.stringify(was)})`;
    }),
  ];
}

function isNoStricter(keyword: string, was: unknown, now: unknown): boolean {
  if (['default', 'description'].includes(keyword)) return true;
  if (/^(min|exclusiveMin)/.test(keyword)) return Number(now) <= Number(was);
  if (/^(max|exclusiveMax)/.test(keyword)) return Number(now) >= Number(was);
  return isDeepStrictEqual(was, now) || (keyword === 'type' && was === 'integer' && now === 'number');
}
