import { BaseAnthropic } from '@anthropic-ai/sdk/client';
import type { MessageCreateParamsStreaming } from '@anthropic-ai/sdk/resources/messages';
import type { Endpoint } from '../endpoint';
import type { ProviderAdapter } from '../provider-adapter';
import { openSdk } from '../sdk';
import type { Transport } from '../transport';
import { readMessage } from './read-message';
import { requestBody } from './request-body';

/** The adapter for Anthropic's streaming Messages API. `BaseAnthropic` keeps the rest of the SDK out of the bundle. */
export function messagesAdapter(
  endpoint: Endpoint,
  transport: Transport,
): ProviderAdapter<MessageCreateParamsStreaming> {
  const place = { baseURL: endpoint.baseUrl.replace(/\/v1$/, ''), defaultQuery: endpoint.query };
  const sdk = openSdk(
    transport,
    'ANTHROPIC_CUSTOM_HEADERS',
    (options) => new BaseAnthropic({ ...options, ...place, streamIdleTimeout: null }),
  );
  return {
    buildBody: (request, dialect) => requestBody(request, endpoint.model, dialect),
    async send(body, watch) {
      const bytes = await sdk((client) => client.post('/v1/messages', { body, stream: true, signal: watch.signal }));
      return readMessage(bytes, endpoint, watch);
    },
  };
}
