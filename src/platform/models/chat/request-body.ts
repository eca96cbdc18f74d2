import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import { type AssistantMessage, type Effort, imagesOf, type Message } from '../../../core/conversation';
import { type Image, imageLabel } from '../../../core/image';
import type { JsonObject } from '../../../lib/parse-json';
import { withNumberedIds } from '../call-ids';
import { type Dialect, effortIn, outputLimit } from '../dialect';
import type { Endpoint } from '../endpoint';
import type { ModelRequest } from '../model';
import { accepted, argumentsOf, dataUrlOf, hasText, isBlank, nameOf, replayed, wellFormed } from '../request-encoding';

type UserContent = string | ChatCompletionContentPart[];

const KIMI = /kimi/i;

/** Google's placeholder signature, for a call that Gemini did not make. */
const UNSIGNED = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };

/**
 * Builds a request. It has an output limit only if the owner set one, since that parameter's name and range differ by
 * model, and some servers count it against the context window.
 */
export function requestBody(
  request: ModelRequest,
  endpoint: Endpoint,
  dialect: Dialect,
): ChatCompletionCreateParamsStreaming {
  const { system, tools, outputTokens } = request;
  const isNumbered = dialect.numberedCalls || KIMI.test(endpoint.model);
  const messages = isNumbered ? withNumberedIds(request.messages) : request.messages;
  const limitName = dialect.completionTokens ? 'max_completion_tokens' : 'max_tokens';
  const history = withToolImagesAsUser(messages).flatMap((message) => encodeMessage(message, dialect) ?? []);
  const functions = tools.map(({ name, description, parameters }) => ({
    name,
    description: wellFormed(description),
    parameters,
  }));
  return {
    model: endpoint.model,
    messages: [
      ...(system ? [{ role: 'system' as const, content: wellFormed(system) }] : []),
      ...(dialect.alternatingRoles ? joinUserTurns(history) : history),
    ],
    ...(tools.length > 0 && { tools: functions.map((spec) => ({ type: 'function', function: spec })) }),
    stream: true,
    ...(outputTokens && { [limitName]: outputLimit(outputTokens, dialect) }),
    ...accepted({ stream_options: { include_usage: true }, ...providerParameters(endpoint) }, dialect),
    ...effortParameter(effortIn(request, dialect), endpoint),
  };
}

function providerParameters({ provider, model }: Endpoint): JsonObject {
  const { models, fields = {} } = provider?.parameters ?? {};
  return !models || models.test(model) ? fields : {};
}

function effortParameter(effort: Effort | undefined, { provider }: Endpoint): JsonObject {
  if (!effort) return {};
  return provider?.nestsEffort ? { reasoning: { effort } } : { reasoning_effort: effort };
}

/** A tool message holds only text, and nothing may come between results. So their images follow the last of them. */
function withToolImagesAsUser(messages: readonly Message[]): Message[] {
  const waiting: Image[] = [];
  return messages.flatMap((message, index): Message[] => {
    if (message.role !== 'tool') return [message];
    waiting.push(...imagesOf(message));
    if (waiting.length === 0 || messages[index + 1]?.role === 'tool') return [message];
    const images = waiting.splice(0);
    const text = ['The images of the tool results above:', ...images.map(imageLabel)].join('\n');
    return [message, { role: 'user', text, images }];
  });
}

/** Text alone is sent as a string, which is all that some servers take. */
function userContent(text: string, images: Image[]): UserContent {
  const parts = images.map((image) => ({ type: 'image_url' as const, image_url: { url: dataUrlOf(image) } }));
  return parts.length > 0 ? [{ type: 'text', text }, ...parts] : text;
}

function encodeMessage(message: Message, dialect: Dialect): ChatCompletionMessageParam | undefined {
  switch (message.role) {
    case 'user':
      return { role: 'user', content: userContent(wellFormed(message.text), imagesOf(message)) };
    case 'tool':
      return { role: 'tool', tool_call_id: message.call, content: wellFormed(message.text) };
    case 'assistant':
      return isBlank(message) ? undefined : encodeReply(message, dialect);
  }
}

function encodeReply(reply: AssistantMessage, dialect: Dialect): ChatCompletionMessageParam {
  const calls = reply.calls.map((call, index) => ({
    id: call.id,
    type: 'function' as const,
    function: { name: nameOf(call), arguments: argumentsOf(call) },
    ...(dialect.signatureOnEveryCall && index === 0 && UNSIGNED),
    ...replayed(call.extra, dialect),
  }));
  const extra = replayed(reply.extra, dialect);
  return {
    role: 'assistant',
    content: hasText(reply.text) ? wellFormed(reply.text) : dialect.emptyTextForNull ? '' : null,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...extra,
    // A space is sent because some providers treat an empty string as a missing field.
    ...(dialect.reasoningOnEveryReply && !extra.reasoning_content && { reasoning_content: ' ' }),
  };
}

function joinUserTurns(history: ChatCompletionMessageParam[]): ChatCompletionMessageParam[] {
  const joined: ChatCompletionMessageParam[] = [];
  for (const message of history) {
    const last = joined.at(-1);
    if (message.role !== 'user' || last?.role !== 'user') joined.push(message);
    else last.content = joinContent(last.content, message.content);
  }
  return joined;
}

function joinContent(first: UserContent, second: UserContent): UserContent {
  if (typeof first === 'string' && typeof second === 'string') return `${first}\n\n${second}`;
  return [first, second].flatMap((each) => (typeof each === 'string' ? [{ type: 'text' as const, text: each }] : each));
}
