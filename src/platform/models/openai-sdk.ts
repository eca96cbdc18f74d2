import { OpenAI } from 'openai';
import type { Endpoint } from './endpoint';
import { openSdk, type Sdk } from './sdk';
import type { Transport } from './transport';

export function openAiSdk({ baseUrl, query }: Endpoint, transport: Transport): Sdk<OpenAI> {
  return openSdk(
    transport,
    'OPENAI_CUSTOM_HEADERS',
    (options) => new OpenAI({ ...options, baseURL: baseUrl, defaultQuery: query }),
  );
}
