import type { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { Failure } from './failure';

export interface HttpRequest {
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body: string | undefined;
  signal: AbortSignal | undefined;
}

export interface HttpResponse {
  statusCode: number;
  headers: Record<string, string | string[] | undefined>;
  body: Readable;
}

/** Once it has connected it sets no limit on time, since a local model can spend many minutes on reading the prompt. */
export type HttpClient = (url: string, request: HttpRequest) => Promise<HttpResponse>;

/** Longer than most tool calls, so that the next request needs no new handshake. */
const KEEP_ALIVE_MS = 30_000;

const BAD_PROXY =
  'Set HTTPS_PROXY and HTTP_PROXY to an http or https address, with any password percent-encoded, or unset them.';

export function httpClient(proxy: string | undefined): HttpClient {
  let dispatcher: Dispatcher | undefined;
  return async (url, wanted) => {
    // undici is slow to load, and most commands make no request.
    const { Agent, ProxyAgent, request } = await import('undici');
    const options = { keepAliveTimeout: KEEP_ALIVE_MS };
    try {
      // Many proxies tunnel only to port 443, so plain HTTP is forwarded instead.
      dispatcher ??= proxy ? new ProxyAgent({ ...options, uri: proxy, proxyTunnel: false }) : new Agent(options);
    } catch {
      throw new Failure('configuration', BAD_PROXY);
    }
    return request(url, { ...wanted, dispatcher, headersTimeout: 0, bodyTimeout: 0 });
  };
}
