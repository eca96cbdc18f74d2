import * as http from 'node:http';
import type { Readable } from 'node:stream';
import type { ProxyAgent } from 'undici';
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

/** Sends a request with no time limit once connected, since a local model can take many minutes to read the prompt. */
export type HttpClient = (url: string, request: HttpRequest) => Promise<HttpResponse>;

/** Keeps a connection open for longer than most tool calls take, so that the next request needs no new handshake. */
const KEEP_ALIVE_MS = 30_000;
const CONNECT_MS = 10_000;
const PROBE_MS = 60_000;

const BAD_PROXY =
  'Set HTTPS_PROXY and HTTP_PROXY to an http or https address, with any password percent-encoded, or unset them.';

const agents = new Map<boolean, http.Agent>();

/** Uses undici only for a proxy, because it costs about 35 MiB and 0.17 s of CPU more than Node's own client. */
export function httpClient(proxy: string | undefined): HttpClient {
  if (proxy === undefined) return direct;
  let dispatcher: ProxyAgent | undefined;
  return async (url, wanted) => {
    const { request } = await import('undici');
    dispatcher ??= await proxyAgent(proxy);
    return request(url, { ...wanted, dispatcher, headersTimeout: 0, bodyTimeout: 0 });
  };
}

/** Returns a `fetch` that goes through this proxy. Node's own ignores the proxy variables. */
export function fetchThrough(proxy: string): (url: string | URL, init?: RequestInit) => Promise<Response> {
  let dispatcher: ProxyAgent | undefined;
  return async (url, init) => {
    const { fetch } = await import('undici');
    dispatcher ??= await proxyAgent(proxy);
    return fetch(url, { ...init, dispatcher });
  };
}

async function proxyAgent(proxy: string): Promise<ProxyAgent> {
  const undici = await import('undici');
  try {
    // Many proxies tunnel only to port 443, so plain HTTP is forwarded instead.
    return new undici.ProxyAgent({ uri: proxy, proxyTunnel: false, keepAliveTimeout: KEEP_ALIVE_MS });
  } catch {
    throw new Failure('configuration', BAD_PROXY);
  }
}

async function direct(url: string, { body, ...wanted }: HttpRequest): Promise<HttpResponse> {
  const isSecure = new URL(url).protocol === 'https:';
  const { Agent, request } = isSecure ? await import('node:https') : http;
  const agent = agents.get(isSecure) ?? new Agent({ keepAlive: true, timeout: KEEP_ALIVE_MS });
  agents.set(isSecure, agent);
  return new Promise((resolve, reject) => {
    const sent = request(url, { ...wanted, agent }, (response) =>
      resolve({ statusCode: response.statusCode ?? 0, headers: response.headers, body: response }),
    );
    sent.on('error', reject).once('socket', (socket) => {
      if (sent.reusedSocket) return;
      const late = Object.assign(new Error(`no connection in ${CONNECT_MS / 1000} s`), { code: 'ETIMEDOUT' });
      const deadline = setTimeout(() => sent.destroy(late), CONNECT_MS);
      for (const ending of [isSecure ? 'secureConnect' : 'connect', 'close'])
        socket.once(ending, () => clearTimeout(deadline));
      socket.setKeepAlive(true, PROBE_MS);
      // An abort just as the reply ends can raise an error on a socket that its request no longer listens to.
      socket.on('error', () => undefined);
    });
    sent.end(body === undefined ? undefined : Buffer.from(body));
  });
}
