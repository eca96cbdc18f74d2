import * as z from 'zod';
import { type Completion, contentOf, fragments, type Transcript, type Wire } from './wire';

export const chatCompletions: Wire = {
  path: '/v1/chat/completions',
  keyIn: ({ authorization }) => /^Bearer (.*)/.exec(authorization ?? '')?.[1],
  read,
  write,
  error: (code, message) => ({ error: { message, type: 'invalid_request_error', param: null, code } }),
};

const Part = z.union([
  z.object({ text: z.string() }).transform(({ text }) => text),
  z
    .strictObject({ type: z.literal('image_url'), image_url: z.strictObject({ url: z.string() }) })
    .transform((part) => part.image_url),
]);

const Message = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  content: z.union([z.string(), z.array(Part)]).nullish(),
  tool_call_id: z.string().optional(),
  tool_calls: z
    .array(z.object({ id: z.string().min(1), function: z.object({ name: z.string().min(1), arguments: z.string() }) }))
    .min(1)
    .optional(),
});

const Body = z.object({
  model: z.string(),
  messages: z.array(Message).min(1),
  tools: z
    .array(z.object({ function: z.looseObject({ name: z.string().regex(/^[\w-]{1,64}$/) }) }))
    .min(1)
    .optional(),
  stream: z.literal(true),
  stream_options: z.object({ include_usage: z.boolean() }).optional(),
});

function read(body: unknown): Transcript {
  const parsed = Body.safeParse(body);
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  const { model, messages, tools = [], stream_options } = parsed.data;
  if (messages.some(({ role, content }) => role !== 'user' && contentOf(content ?? '').images))
    throw new Error("Image URLs are only allowed for messages with role 'user'.");
  return {
    model,
    tools: tools.map((tool) => ({ name: tool.function.name, definition: JSON.stringify(tool) })),
    turns: messages.map(({ role, content, tool_calls = [], tool_call_id }) => ({
      role,
      ...contentOf(content ?? ''),
      calls: tool_calls.map((call) => ({ id: call.id, ...call.function })),
      answers: tool_call_id,
    })),
    wantsUsage: stream_options?.include_usage ?? false,
  };
}

function write({ model, wantsUsage }: Transcript, { text, calls, finish, usage }: Completion): string {
  const deltas = [
    { role: 'assistant', content: '' },
    ...fragments(text).map((content) => ({ content })),
    ...calls.flatMap((call, index) => [
      { tool_calls: [{ index, id: call.id, type: 'function', function: { name: call.name, arguments: '' } }] },
      ...fragments(call.arguments).map((part) => ({ tool_calls: [{ index, function: { arguments: part } }] })),
    ]),
  ];
  const chunks: object[] = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: finish ?? (calls.length > 0 ? 'tool_calls' : 'stop') }] },
  ];
  if (usage && wantsUsage) {
    const { inputTokens, cachedTokens, outputTokens } = usage;
    const total_tokens = inputTokens + outputTokens;
    chunks.push({
      choices: [],
      usage: {
        prompt_tokens: inputTokens,
        completion_tokens: outputTokens,
        total_tokens,
        prompt_tokens_details: { cached_tokens: cachedTokens },
      },
    });
  }
  const events = chunks.map((chunk) =>
    JSON.stringify({ id: 'scripted', object: 'chat.completion.chunk', model, ...chunk }),
  );
  return [...events, '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
}
