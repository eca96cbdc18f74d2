import * as z from 'zod';
import { shellQuoted } from '../../../lib/text';

/** Agents differ in what they send, so a field that fails to parse is treated as absent. */
const loose = <Shape extends z.ZodType>(shape: Shape): z.ZodCatch<z.ZodOptional<Shape>> =>
  shape.optional().catch(undefined);

const text = loose(z.string());

/** An agent's report of a tool call. Each update has only the fields that changed. */
export const CallReport = z.object({
  toolCallId: z.string(),
  title: text,
  /** The tool's name, as the agent's model knows it. */
  name: text,
  kind: text,
  status: text,
  locations: loose(z.array(z.object({ path: text }))),
  content: loose(z.array(z.object({ content: loose(z.object({ text })), path: text, oldText: text, newText: text }))),
  rawInput: z.unknown().optional(),
  rawOutput: z.unknown().optional(),
});
export type CallReport = z.infer<typeof CallReport>;

/** The kinds of `session/update` that Longhaul uses. */
export const Update = z.discriminatedUnion('sessionUpdate', [
  z.object({
    sessionUpdate: z.literal(['agent_message_chunk', 'agent_thought_chunk']),
    content: z.object({ text: z.string() }),
  }),
  CallReport.extend({ sessionUpdate: z.literal(['tool_call', 'tool_call_update']) }),
  /** `used` is the size of the context, and `cost` is the total for the session. */
  z.object({
    sessionUpdate: z.literal('usage_update'),
    used: z.number().nonnegative(),
    cost: loose(z.object({ amount: z.number().nonnegative(), currency: z.literal('USD') })),
  }),
]);
export type Update = z.infer<typeof Update>;

/** ACP does not specify a tool's input. These are the field names that agents commonly use. */
const Input = z
  .object({
    command: loose(z.union([z.string(), z.array(z.string())])),
    ...{ path: text, filePath: text, filepath: text, file_path: text },
    ...{ content: text, oldString: text, old_string: text, newString: text, new_string: text },
  })
  .catch({});

/** How Codex reports an MCP call, which it gives the kind `execute`. */
const McpInput = z.strictObject({ server: z.literal('longhaul'), tool: z.string(), arguments: z.unknown() });

/** Maps ACP's tool kinds to Longhaul's tool names, where they differ. */
const TOOLS = new Map([
  ['execute', 'shell'],
  ['delete', 'edit'],
  ['move', 'edit'],
]);

/** A tool call in Longhaul's terms. */
export interface Call {
  tool: string;
  command?: string;
  paths: string[];
  attempt: { old?: string; new: string };
  result: string;
}

export function merged(earlier: CallReport | undefined, report: CallReport): CallReport {
  const given = Object.entries(report).filter(([, value]) => value !== undefined && value !== null);
  return { ...earlier, ...Object.fromEntries(given), toolCallId: report.toolCallId };
}

export function callOf({ kind = 'other', title, locations = [], content = [], rawInput, rawOutput }: CallReport): Call {
  const input = Input.parse(rawInput);
  const tool = TOOLS.get(kind) ?? kind;
  const command = Array.isArray(input.command) ? input.command.map(shellWord).join(' ') : input.command;
  const named = [...locations, ...content].map(({ path }) => path);
  const paths = [...named, input.path, input.filePath, input.filepath, input.file_path].flatMap((path) => path || []);
  const diff = content.find(({ newText }) => newText !== undefined);
  const said = content.flatMap((each) => each.content?.text ?? []).join('\n');
  return {
    tool,
    command: tool === 'shell' ? (command ?? title) : undefined,
    paths: [...new Set(paths)],
    attempt: {
      old: diff?.oldText ?? input.oldString ?? input.old_string,
      new: diff?.newText ?? input.newString ?? input.new_string ?? input.content ?? '',
    },
    result: said || (typeof rawOutput === 'string' ? rawOutput : JSON.stringify(rawOutput ?? {})),
  };
}

/** Whether a reported call is to one of these tools of Longhaul's. Each agent shows that in its own way. */
export function isCallTo(tools: readonly { name: string }[], report: CallReport): boolean {
  const { title = '', kind, rawInput } = report;
  const prefixed = /^(?:Tool: )?(?:mcp[_.]+)?longhaul[_./-]+([\w-]+)$/.exec(report.name ?? title);
  // A shell command could begin with the same words.
  const suffixed = kind === 'execute' ? undefined : /^([\w-]+) \(longhaul MCP Server\)/.exec(title);
  const called = (prefixed ?? suffixed)?.[1] ?? McpInput.safeParse(rawInput).data?.tool;
  return tools.some(({ name }) => name === called);
}

export function shellWord(word: string): string {
  return /^[\w./=:@-]+$/.test(word) ? word : shellQuoted(word);
}
