import * as z from 'zod';
import type { ToolSpec } from '../../../core/conversation';
import type { Evidence } from '../../../core/evidence';
import type { Tool, ToolResult } from '../../../engine/agent/tool';
import { excerpt } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';

export type Arguments = Record<string, unknown>;

const MAX_SHOWN = 16_000;

/** Wraps an MCP call as a tool. It does not use the tool context, so it works with any. */
export function mcpTool(
  spec: ToolSpec,
  call: (input: Arguments, signal: AbortSignal) => Promise<ToolResult>,
): Tool<unknown, Arguments> {
  return { ...spec, input: z.record(z.string(), z.unknown()), run: (input, _, signal) => call(input, signal) };
}

/** Replaces a tool that a conversation still lists but no server offers. Calling it fails. */
export function unavailableTool(spec: ToolSpec): Tool<unknown, Arguments> {
  return mcpTool(spec, () => Promise.reject(new UserError(`${spec.name} is no longer available. Go on without it.`)));
}

/** Formats a call's result for the model. For a failed call, throws that text as a UserError. */
export function showCall({ id, exitCode, notices = [] }: Evidence, output: string, limit: number): string {
  const gap = (count: number): string => `[${count} characters left out. recall ${id} has them, and can search them.]`;
  const text = [excerpt(output, Math.min(limit, MAX_SHOWN), gap) || '(no output)', ...notices].join('\n');
  if (exitCode !== 0) throw new UserError(text);
  return text;
}
