import * as z from 'zod';
import type { ToolSpec } from '../../core/conversation';
import type { Image } from '../../core/image';

/**
 * A tool that a model can call. `Context` is what it needs to run. An error that it throws goes to the model as the
 * result.
 */
export interface Tool<Context, Input = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** The schema to show the model instead of `input`, for a tool whose arguments another program validates. */
  parameters?: ToolSpec['parameters'];
  /** If true, consecutive calls in one reply run concurrently. */
  isConcurrent?: boolean;
  /** If true, an outside agent's processes are ended first, so that none changes the files while the tool runs. */
  stopsAgent?: boolean;
  /** A short description of this call, shown to the owner. */
  subject?(input: Input): string;
  run(input: Input, context: Context, signal: AbortSignal): ToolResult | Promise<ToolResult>;
}

/** `finished` ends the role's turn. */
export type ToolResult = string | TextWithImages | TextWithHint | { finished: string };

/** `hint` says what to do next. It is left out if the reply has later calls, since the model has then already gone on. */
export interface TextWithHint {
  text: string;
  hint: string | undefined;
}

/** Make each image with `imageOf`. The loop names the images below the text, so the text need not. */
export interface TextWithImages {
  text: string;
  images: Image[];
}

/** Defines a tool. The call is curried so that the context's type can be given while the input's is inferred. */
export function toolFor<Context>(): <Input>(tool: Tool<Context, Input>) => Tool<Context, Input> {
  return (tool) => tool;
}

export function specOf<Context>({ name, description, input, parameters }: Tool<Context>): ToolSpec {
  return { name, description, parameters: parameters ?? plainSchema(z.toJSONSchema(input, { io: 'input' })) };
}

/**
 * Keeps only the JSON Schema keywords that every provider accepts. The full schema is still enforced on the arguments.
 */
function plainSchema(schema: z.core.JSONSchema._JSONSchema): Record<string, unknown> {
  if (typeof schema === 'boolean') return {};
  const { type, description, properties, required, items } = schema;
  return {
    type,
    description,
    enum: schema.enum,
    items: items === undefined || Array.isArray(items) ? undefined : plainSchema(items),
    properties: properties && Object.fromEntries(Object.entries(properties).map(([k, v]) => [k, plainSchema(v)])),
    required,
  };
}

/** Thrown by a tool before it has had any effect. The turn ends, and the next turn starts by running the call again. */
export class DeferredToolCall extends Error {}

/** Thrown by a tool that is waiting for the owner. The patrol does not count a retry as a repeated call. */
export class WaitingForOwner extends Error {}
