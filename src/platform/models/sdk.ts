import { ModelError } from './model';
import type { Transport } from './transport';

interface SdkCall {
  asResponse(): Promise<Response>;
}

/** Makes one SDK call and gives the response's bytes, because the SDKs' own readers lose errors and hide cuts. */
export type Sdk<Client> = (call: (client: Client) => SdkCall) => Promise<AsyncIterable<Uint8Array>>;

/** What both makers' clients take. Retries, limits, the key and the proxy are ours. */
interface SdkOptions {
  apiKey: string;
  maxRetries: 0;
  timeout: number;
  logLevel: 'off';
  fetch: (url: unknown, init?: RequestInit) => Promise<Response>;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** An SDK rewrites errors whose text looks like a time-out, so ours pass through it under a blank one. */
class Sealed extends Error {
  constructor(readonly inside: unknown) {
    super();
  }
}

/** The SDK's headers are left behind, as it fills them from variables that were meant for another service. */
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
        (error: unknown) => Promise.reject(new Sealed(error)),
      ),
  };
  return async (call) => {
    try {
      return (await call((client ??= create(options))).asResponse()).body as AsyncIterable<Uint8Array>;
    } catch (error) {
      if (error instanceof Error && error.cause instanceof Sealed) throw error.cause.inside;
      if (!(error instanceof TypeError && process.env[headersVariable])) throw error;
      throw new ModelError('configuration', `${headersVariable} holds a line that is no valid header. Unset it.`);
    }
  };
}
