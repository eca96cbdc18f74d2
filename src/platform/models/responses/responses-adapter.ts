import { createHash } from 'node:crypto';
import type { ResponseCreateParamsStreaming, ResponseInputItem } from 'openai/resources/responses/responses';
import { imagesOf, type Message, type ToolCall } from '../../../core/conversation';
import { type Dialect, effortIn, outputLimit } from '../dialect';
import type { Endpoint } from '../endpoint';
import type { ModelRequest } from '../model';
import { openAiSdk } from '../openai-sdk';
import type { ProviderAdapter } from '../provider-adapter';
import {
  accepted,
  argumentsOf,
  dataUrlOf,
  hasText,
  isBlank,
  nameOf,
  partsInOrder,
  wellFormed,
} from '../request-encoding';
import type { Transport } from '../transport';
import { readResponse } from './read-response';

/**
 * The adapter for the streaming Responses API. Nothing is stored on the server, so each request carries the whole
 * history with its encrypted reasoning.
 */
export function responsesAdapter(
  endpoint: Endpoint,
  transport: Transport,
): ProviderAdapter<ResponseCreateParamsStreaming> {
  const sdk = openAiSdk(endpoint, transport);
  return {
    buildBody: (request, dialect) => requestBody(request, endpoint.model, dialect),
    async send(body, watch) {
      const bytes = await sdk((client) => client.responses.create(body, { signal: watch.signal }));
      return readResponse(bytes, endpoint, watch);
    },
  };
}

function requestBody(request: ModelRequest, model: string, dialect: Dialect): ResponseCreateParamsStreaming {
  const { system, tools, messages } = request;
  const effort = effortIn(request, dialect);
  // By default the API makes a tool strict, which would make every optional argument required.
  const functions = tools.map(({ name, description, parameters }) => ({
    type: 'function' as const,
    name,
    description: wellFormed(description),
    parameters,
    strict: false,
  }));
  // Requests with the same prefix get the same cache key, and so reach the machine that has it cached.
  const prefix = createHash('sha256').update(JSON.stringify([system, tools]));
  return {
    model,
    ...(system && { instructions: wellFormed(system) }),
    input: messages.flatMap((message) => encodeMessage(message, dialect)),
    ...(tools.length > 0 && { tools: functions }),
    stream: true,
    store: false,
    ...(request.outputTokens && { max_output_tokens: outputLimit(request.outputTokens, dialect) }),
    ...accepted(
      { include: ['reasoning.encrypted_content' as const], prompt_cache_key: prefix.digest('hex').slice(0, 32) },
      dialect,
    ),
    ...(effort && { reasoning: { effort } }),
  };
}

function encodeMessage(message: Message, dialect: Dialect): ResponseInputItem[] {
  const text = wellFormed(message.text);
  const images = imagesOf(message).map((image) => ({
    type: 'input_image' as const,
    image_url: dataUrlOf(image),
    detail: 'auto' as const,
  }));
  const content = images.length > 0 ? [{ type: 'input_text' as const, text }, ...images] : text;
  switch (message.role) {
    case 'user':
      return [{ role: 'user', content }];
    case 'tool':
      return [{ type: 'function_call_output', call_id: message.call, output: content }];
    case 'assistant':
      if (isBlank(message)) return [];
      return (
        partsInOrder(message, dialect, 'function_call', encodeCall) ?? [
          ...(hasText(text) ? [{ role: 'assistant' as const, content: text }] : []),
          ...message.calls.map(encodeCall),
        ]
      );
  }
}

function encodeCall(call: ToolCall): ResponseInputItem {
  return { type: 'function_call', call_id: call.id, name: nameOf(call), arguments: argumentsOf(call) };
}
