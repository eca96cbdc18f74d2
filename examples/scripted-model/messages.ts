import type { IncomingHttpHeaders } from 'node:http';
import * as z from 'zod';
import { sealOf } from './checks';
import { type Completion, contentOf, fragments, namedEvents, type Transcript, type Turn, type Wire } from './wire';

export const messages: Wire = {
  path: '/v1/messages',
  keyIn: (headers) => headers['x-api-key'],
  read,
  write,
  error: (code, message) => ({
    type: 'error',
    error: { type: code === 'invalid_api_key' ? 'authentication_error' : 'invalid_request_error', message },
  }),
};

const MOST_MARKS = 4;

const mark = { cache_control: z.strictObject({ type: z.literal('ephemeral') }).optional() };
const name = z.string().regex(/^[\w-]{1,64}$/);
const Text = z.strictObject({ ...mark, type: z.literal('text'), text: z.string().regex(/\S/) });
const Image = z.strictObject({
  ...mark,
  type: z.literal('image'),
  source: z.strictObject({ type: z.literal('base64'), media_type: z.string(), data: z.string() }),
});
const Content = z.union([z.string(), z.array(z.union([Text, Image]))]);

const Block = z.discriminatedUnion('type', [
  Text,
  Image,
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal('redacted_thinking'), data: z.string() }),
  z.strictObject({ ...mark, type: z.literal('tool_use'), id: name, name, input: z.looseObject({}) }),
  z.strictObject({ ...mark, type: z.literal('tool_result'), tool_use_id: name, content: Content.optional() }),
]);
type Block = z.infer<typeof Block>;

const Tool = z.strictObject({
  name,
  description: z.string(),
  input_schema: z.looseObject({ type: z.literal('object'), anyOf: z.never().optional(), oneOf: z.never().optional() }),
  eager_input_streaming: z.boolean().optional(),
});

const Body = z.strictObject({
  model: z.string(),
  max_tokens: z.number().int().positive(),
  system: z.array(Text).optional(),
  messages: z.array(z.strictObject({ role: z.enum(['user', 'assistant']), content: z.array(Block).min(1) })).min(1),
  tools: z.array(Tool).optional(),
  stream: z.literal(true),
  thinking: z.strictObject({ type: z.enum(['adaptive', 'disabled']), display: z.string().optional() }).optional(),
  output_config: z.strictObject({ effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']) }).optional(),
});

function read(body: unknown, headers: IncomingHttpHeaders): Transcript {
  if (!headers['anthropic-version']) throw new Error('anthropic-version: header is required');
  const parsed = Body.safeParse(body);
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  const { model, system = [], messages, tools = [], thinking } = parsed.data;
  if (messages.at(-1)?.role !== 'user') throw new Error('The conversation must end with a user message.');
  const transcript: Transcript = {
    model,
    tools: tools.map((tool) => ({ name: tool.name, definition: JSON.stringify(tool) })),
    turns: [],
    wantsUsage: true,
    wantsSeal: thinking?.type === 'adaptive',
  };
  const { turns } = transcript;
  const marks: number[] = [];
  for (const { role, content } of [{ role: 'system' as const, content: system }, ...messages]) {
    if (role === 'assistant') turns.push(replyOf(content, transcript));
    else
      for (const block of content) {
        const turn = turnOf(role, block);
        const last: Turn | undefined = turns.at(-1);
        if (block.type === 'image' && last?.role === role)
          last.images = [...(last.images ?? []), ...(turn.images ?? [])];
        else turns.push(turn);
        if ('cache_control' in block) marks.push(turns.length);
      }
  }
  if (marks.length > MOST_MARKS) throw new Error(`A maximum of ${MOST_MARKS} blocks may have cache_control.`);
  return { ...transcript, marks };
}

function turnOf(role: 'system' | 'user', block: Block): Turn {
  if (block.type === 'text' || block.type === 'image') return { role, ...readContent([block]), calls: [] };
  if (block.type !== 'tool_result') throw new Error(`${block.type} blocks can only be in assistant messages.`);
  return { role: 'tool', ...readContent(block.content ?? ''), calls: [], answers: block.tool_use_id };
}

function readContent(content: z.infer<typeof Content>): Pick<Turn, 'text' | 'images'> {
  if (typeof content === 'string') return { text: content };
  return contentOf(
    content.map((block) =>
      block.type === 'text' ? block.text : { url: `data:${block.source.media_type};base64,${block.source.data}` },
    ),
  );
}

function replyOf(content: Block[], before: Transcript): Turn {
  const turn: Turn = { role: 'assistant', text: '', calls: [] };
  for (const block of content) {
    if (block.type === 'text') turn.text += block.text;
    if (block.type === 'tool_use')
      turn.calls.push({ id: block.id, name: block.name, arguments: JSON.stringify(block.input) });
    if (block.type === 'thinking' && block.signature !== signatureOf(block.thinking, before))
      throw new Error('Invalid `signature` in `thinking` block. The block is bound to a different conversation.');
  }
  return turn;
}

/** Binds a thought to the model, the tools and all that came before it. */
function signatureOf(thinking: string, { model, tools, turns }: Transcript): string {
  return sealOf(model, [thinking, tools, turns]);
}

function write(transcript: Transcript, { number, text, calls, finish, usage }: Completion): string {
  const thinking = `Thought ${number}.`;
  const thought = {
    block: { type: 'thinking', thinking: '', signature: '' },
    deltas: [
      ...fragments(thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
      { type: 'signature_delta', signature: signatureOf(thinking, transcript) },
    ],
  };
  const said = {
    block: { type: 'text', text: '' },
    deltas: fragments(text).map((text) => ({ type: 'text_delta', text })),
  };
  const blocks = [
    ...(transcript.wantsSeal ? [thought] : []),
    ...(text ? [said] : []),
    ...calls.map(({ id, name, arguments: args }) => ({
      block: { type: 'tool_use', id, name, input: {}, caller: { type: 'direct' } },
      deltas: ['', ...fragments(args)].map((partial_json) => ({ type: 'input_json_delta', partial_json })),
    })),
  ];
  const prompt = usage && {
    input_tokens: usage.inputTokens - usage.cachedTokens - usage.writtenTokens,
    cache_read_input_tokens: usage.cachedTokens,
    cache_creation_input_tokens: usage.writtenTokens,
    output_tokens: 1,
  };
  const stop_reason =
    { length: 'max_tokens', content_filter: 'refusal' }[finish ?? ''] ?? (calls.length > 0 ? 'tool_use' : 'end_turn');
  return namedEvents([
    { type: 'message_start', message: { role: 'assistant', model: transcript.model, content: [], usage: prompt } },
    { type: 'ping' },
    ...blocks.flatMap(({ block, deltas }, index) => [
      { type: 'content_block_start', index, content_block: block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason },
      usage: { input_tokens: null, output_tokens: usage?.outputTokens },
    },
    { type: 'message_stop' },
  ]);
}
