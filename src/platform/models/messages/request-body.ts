import type {
  ContentBlockParam,
  ImageBlockParam,
  MessageCreateParamsStreaming,
  TextBlockParam,
  Tool,
} from '@anthropic-ai/sdk/resources/messages';
import { imagesOf, type Message, type ToolCall } from '../../../core/conversation';
import { type Dialect, effortIn, outputLimit } from '../dialect';
import type { ModelRequest } from '../model';
import { accepted, argumentsOf, hasText, isBlank, nameOf, partsInOrder, wellFormed } from '../request-encoding';

interface Turn {
  role: 'user' | 'assistant';
  content: ContentBlockParam[];
}

/** The default output limit, which the Messages API requires. Thinking counts towards it. */
const OUTPUT_TOKENS = 32_000;

export function requestBody(request: ModelRequest, model: string, dialect: Dialect): MessageCreateParamsStreaming {
  const { system, tools, messages } = request;
  const effort = effortIn(request, dialect);
  const mark = accepted({ cache_control: { type: 'ephemeral' as const } }, dialect);
  const turns = turnsOf(messages, dialect);
  // Two cache breakpoints are set. The last writes the cache. The one before is where the previous request wrote it,
  // which the API would not find by itself more than twenty blocks back.
  for (const { content } of turns.filter(({ role }) => role === 'user').slice(-2)) {
    Object.assign(content.at(-1) ?? {}, mark);
  }
  const specs = tools.map(({ name, description, parameters }) => ({
    name,
    description: wellFormed(description),
    input_schema: parameters as Tool.InputSchema,
    // Without eager streaming, the stream is silent while the model writes a large file.
    ...accepted({ eager_input_streaming: true }, dialect),
  }));
  // Summarized thinking is streamed, which keeps a long thinking phase from looking like a stall.
  const thinking = { type: 'adaptive', display: 'summarized' } as const;
  return {
    model,
    max_tokens: outputLimit(request.outputTokens ?? OUTPUT_TOKENS, dialect),
    ...(hasText(system) && { system: [{ type: 'text', text: wellFormed(system), ...mark }] }),
    messages: turns,
    ...(tools.length > 0 && { tools: specs }),
    stream: true,
    ...accepted({ thinking: effort === 'none' ? ({ type: 'disabled' } as const) : thinking }, dialect),
    ...(effort && effort !== 'none' && { output_config: { effort: effort === 'minimal' ? 'low' : effort } }),
  };
}

/** Roles must alternate, so a reply's tool results and the user messages after them are joined into one turn. */
function turnsOf(messages: readonly Message[], dialect: Dialect): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const content = encodeMessage(message, dialect);
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) turns.push({ role, content });
  }
  return turns;
}

function encodeMessage(message: Message, dialect: Dialect): ContentBlockParam[] {
  const text = wellFormed(message.text);
  const said: TextBlockParam[] = hasText(text) ? [{ type: 'text', text }] : [];
  const images = imagesOf(message).map(({ mediaType, data }): ImageBlockParam => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data },
  }));
  switch (message.role) {
    case 'user':
      return [...said, ...images];
    case 'tool': {
      const content = images.length > 0 ? [...said, ...images] : said[0]?.text;
      return [{ type: 'tool_result', tool_use_id: message.call, ...(content && { content }) }];
    }
    case 'assistant':
      if (isBlank(message)) return [];
      return partsInOrder(message, dialect, 'tool_use', encodeCall) ?? [...said, ...message.calls.map(encodeCall)];
  }
}

function encodeCall(call: ToolCall): ContentBlockParam {
  return { type: 'tool_use', id: call.id, name: nameOf(call), input: JSON.parse(argumentsOf(call)) };
}
