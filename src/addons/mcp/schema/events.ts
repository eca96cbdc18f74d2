import * as z from 'zod';
import { event } from '../../../core/event';

/** `digest` is a hash of the chosen definition. The definition may hold secrets, so it is never recorded. */
export const McpChoice = z.object({ name: z.string().min(1), digest: z.string().optional() });
export type McpChoice = z.infer<typeof McpChoice>;

export const MCP_EVENTS = [
  /** A server started. `source` is the file that defines it. Its tools add `tokens` to each Development request. */
  event('mcp_listed', { name: z.string(), source: z.string(), tools: z.number(), tokens: z.number() }),
] as const;
