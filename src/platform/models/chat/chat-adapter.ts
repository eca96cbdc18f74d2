import type { ChatCompletionCreateParamsStreaming } from 'openai/resources/chat/completions';
import type { Endpoint } from '../endpoint';
import { openAiSdk } from '../openai-sdk';
import type { Transport } from '../transport';
import type { Wire } from '../provider-adapter';
import { readStream } from './read-stream';
import { requestBody } from './request-body';

/** Streamed Chat Completions. */
export function chatWire(endpoint: Endpoint, transport: Transport): Wire<ChatCompletionCreateParamsStreaming> {
  const sdk = openAiSdk(endpoint, transport);
  return {
    spell: (request, dialect) => requestBody(request, endpoint, dialect),
    async send(body, watch) {
      const bytes = await sdk((client) => client.chat.completions.create(body, { signal: watch.signal }));
      return readStream(bytes, endpoint, watch);
    },
  };
}
