import type * as z from 'zod';
import type { ToolCall } from '../../core/conversation';
import { didYouMean } from '../../lib/suggestion';
import { oneLine } from '../../lib/text';
import { messageOf } from '../../lib/user-error';
import { specOf, type Tool } from './tool';

/** Finds a call's tool and validates its arguments. On failure, returns a message that tells the model what to fix. */
export function readCall<Context>(
  call: ToolCall,
  tools: readonly Tool<Context>[],
): { tool: Tool<Context>; input: unknown } | { mistake: string } {
  const names = tools.map(({ name }) => name);
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) {
    const name = oneLine(call.name, 64);
    return { mistake: `There is no tool "${name}".${didYouMean(name, names)} Your tools: ${names.join(', ')}.` };
  }
  let value: unknown;
  try {
    // Many models send null for an argument that they mean to leave out.
    value = JSON.parse(call.arguments.trim() || '{}', (_, each: unknown) => each ?? undefined) ?? {};
  } catch (error) {
    return { mistake: `The arguments of ${tool.name} are not valid JSON (${messageOf(error)}). Send the call again.` };
  }
  const parsed = tool.input.safeParse(value, { reportInput: true });
  if (parsed.success) return { tool, input: parsed.data };
  const problems = parsed.error.issues.slice(0, 5).map(describeIssue);
  return {
    mistake: `Bad arguments for ${tool.name}: ${problems.join('; ')}. Nothing was done. It takes ${shapeOf(tool)}.`,
  };
}

function shapeOf<Context>(tool: Tool<Context>): string {
  const { properties = {}, required = [] }: z.core.JSONSchema.JSONSchema = specOf(tool).parameters;
  const names = Object.keys(properties).map((name) => `"${name}"${required.includes(name) ? '' : ' (optional)'}`);
  return names.join(', ');
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const name = issue.path.length > 0 ? `"${issue.path.join('.')}"` : 'the arguments';
  if (issue.code === 'invalid_value') return `${name} must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'invalid_type') {
    return issue.input === undefined ? `${name} is missing` : `${name} must be of type ${issue.expected}`;
  }
  if (issue.code === 'too_small') {
    return issue.origin === 'number' ? `${name} must be at least ${issue.minimum}` : `${name} must not be empty`;
  }
  if (issue.code === 'too_big') return `${name} is over its limit of ${issue.maximum}`;
  return `${name}: ${issue.message}`;
}
