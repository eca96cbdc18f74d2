import type { ChatCompletionCreateParamsStreaming } from 'openai/resources/chat/completions';
import type { Endpoint } from '../endpoint';
import { openAiSdk } from '../openai-sdk';
import type { ProviderAdapter } from '../provider-adapter';
import type { Transport } from '../transport';
import { readStream } from './read-stream';
import { requestBody } from './request-body';

/** The adapter for the streaming Chat Completions API. */
export function chatAdapter(
  endpoint: Endpoint,
  transport: Transport,
): ProviderAdapter<ChatCompletionCreateParamsStreaming> {
  const sdk = openAiSdk(endpoint, transport);
  return {
    buildBody: (request, dialect) => requestBody(request, endpoint, dialect),
    async send(body, watch) {
      const bytes = await sdk((client) => client.chat.completions.create(body, { signal: watch.signal }));
      return readStream(bytes, endpoint, watch);
    },
  };
}
