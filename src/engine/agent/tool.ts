import * as z from 'zod';
import type { ToolSpec } from '../../core/conversation';

/** What a model can do. `ToolContext` is what the tool needs from outside. A UserError goes back to the model as an error. */
export interface Tool<ToolContext, Input = unknown> {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  /** What the model is shown in place of `input`, for a tool whose arguments another program checks. */
  parameters?: ToolSpec['parameters'];
  /** Calls of it that follow each other in one reply run side by side. */
  isConcurrent?: boolean;
  /** A few words on what this call is about, for the owner. */
  subject?(input: Input): string;
  run(input: Input, context: ToolContext, signal: AbortSignal): ToolResult | Promise<ToolResult>;
}

/** `finished` ends the role's turn. */
export type ToolResult = string | { finished: string };

/** Infers a tool's input from its schema. */
export function toolFor<ToolContext>(): <Input>(tool: Tool<ToolContext, Input>) => Tool<ToolContext, Input> {
  return (tool) => tool;
}

export function specOf<ToolContext>({ name, description, input, parameters }: Tool<ToolContext>): ToolSpec {
  return { name, description, parameters: parameters ?? plainSchema(z.toJSONSchema(input, { io: 'input' })) };
}

/** Only the keywords that every provider takes. The rest of the schema is enforced here, on the arguments. */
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

/** Thrown by a tool that has had no effect yet. The turn ends, and the next one begins by running the call again. */
export class DeferredToolCall extends Error {}

/** Thrown by a tool that waits for a person. The model may call it again, and that is no repetition. */
export class NotYet extends Error {}
