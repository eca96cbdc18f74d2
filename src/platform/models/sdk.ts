import { LONGEST_TIMER_MS } from '../workspace/timeout';
import { ModelError } from './model';
import type { Transport } from './transport';

interface SdkCall {
  asResponse(): Promise<Response>;
}

/** Makes one SDK call and returns the raw bytes, because the SDKs' stream readers drop errors and hide truncation. */
export type Sdk<Client> = (call: (client: Client) => SdkCall) => Promise<AsyncIterable<Uint8Array>>;

/** The options that both SDKs accept. Longhaul handles retries, timeouts, the API key and the proxy itself. */
interface SdkOptions {
  apiKey: string;
  maxRetries: 0;
  timeout: number;
  logLevel: 'off';
  fetch: (url: unknown, init?: RequestInit) => Promise<Response>;
}

/** Carries our errors through an SDK under an empty message, since an SDK rewrites errors that look like timeouts. */
class WrappedError extends Error {
  constructor(readonly inside: unknown) {
    super();
  }
}

/**
 * Creates an SDK client that sends through `transport`. The SDK's own headers are dropped, because it fills them from
 * environment variables that may be meant for another service.
 */
export function openSdk<Client>(
  transport: Transport,
  headersVariable: string,
  create: (options: SdkOptions) => Client,
): Sdk<Client> {
  let client: Client | undefined;
  const options: SdkOptions = {
    apiKey: 'set by the transport',
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    logLevel: 'off',
    fetch: (url, init) =>
      transport(url as string, init?.body as string, init?.signal ?? undefined).then(
        (bytes) => new Response(bytes),
        (error: unknown) => Promise.reject(new WrappedError(error)),
      ),
  };
  return async (call) => {
    try {
      return (await call((client ??= create(options))).asResponse()).body as AsyncIterable<Uint8Array>;
    } catch (error) {
      if (error instanceof Error && error.cause instanceof WrappedError) throw error.cause.inside;
      if (!(error instanceof TypeError && process.env[headersVariable])) throw error;
      throw new ModelError('configuration', `${headersVariable} holds a line that is no valid header. Unset it.`);
    }
  };
}
