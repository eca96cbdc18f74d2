import { APIConnectionError, OpenAI, type APIPromise } from 'openai';
import type { Endpoint } from './endpoint';
import { ModelError } from './model';
import type { Transport } from './transport';

/** Makes one SDK call and gives the response's bytes, because the SDK's own reader loses errors and hides cuts. */
export type Sdk = (call: (client: OpenAI) => APIPromise<unknown>) => Promise<AsyncIterable<Uint8Array>>;

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The SDK rewrites errors whose text looks like a time-out, so ours pass through it under a blank one. */
class Sealed extends Error {
  constructor(readonly inside: unknown) {
    super();
  }
}

export function openSdk(endpoint: Endpoint, transport: Transport): Sdk {
  const client = clientOf(endpoint, transport);
  return async (call) => {
    try {
      return (await call(client).asResponse()).body as AsyncIterable<Uint8Array>;
    } catch (error) {
      throw error instanceof APIConnectionError && error.cause instanceof Sealed ? error.cause.inside : error;
    }
  };
}

/** The SDK's headers are left behind, as it fills them from OPENAI_* variables that were meant for another service. */
function clientOf({ baseUrl, query }: Endpoint, transport: Transport): OpenAI {
  try {
    return new OpenAI({
      baseURL: baseUrl,
      defaultQuery: query,
      apiKey: 'set by the transport',
      maxRetries: 0,
      timeout: LONGEST_TIMER_MS,
      logLevel: 'off',
      fetch: (url, init) =>
        transport(url as string, init?.body as string, init?.signal ?? undefined).then(
          (bytes) => new Response(bytes),
          (error: unknown) => Promise.reject(new Sealed(error)),
        ),
    });
  } catch (error) {
    if (!process.env.OPENAI_CUSTOM_HEADERS) throw error;
    throw new ModelError('configuration', 'OPENAI_CUSTOM_HEADERS holds a line that is no valid header. Unset it.');
  }
}
