import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { codeOf, messageOf } from '../../lib/user-error';
import { classify } from './classify';
import { type Endpoint, quote } from './endpoint';
import { Failure } from './failure';
import { httpClient, type HttpResponse } from './http-client';
import { readProviderError } from './provider-error';
import { proxyFor } from './proxy';

/**
 * Sends a POST with `body`, or a GET without one. Returns the bytes of a successful response, or throws a `Failure`.
 */
export type Transport = (
  url: string,
  body: string | undefined,
  signal?: AbortSignal,
) => Promise<AsyncIterable<Uint8Array>>;

const MOST_REDIRECTS = 3;
const ERROR_BODY_BYTES = 1 << 20;
const ERROR_BODY_MS = 5000;
const DRAIN_MS = 1000;

export function openTransport(endpoint: Endpoint): Transport {
  const proxy = proxyFor(new URL(endpoint.baseUrl), process.env);
  const request = httpClient(proxy);
  const headers = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'user-agent': 'longhaul',
    ...endpoint.headers,
  };

  return async (url, body, signal) => {
    const method = body === undefined ? 'GET' : 'POST';
    for (let redirects = 0; ; redirects++) {
      const response = await request(url, { method, headers, body, signal }).catch((error: unknown) => {
        throw error instanceof Failure ? error : connectionFailure(error, endpoint, proxy !== undefined);
      });
      const status = response.statusCode;
      // An abort can come before anything reads the body, and an error with no listener would end the process.
      response.body.on('error', () => undefined);
      if (status < 300) return bytesOf(response.body);
      const text = await textOf(response.body);
      if (status >= 400) throw classify(readProviderError(text, status, response.headers), endpoint);
      url = redirectTarget(url, response, redirects, endpoint);
    }
  };
}

/** Follows only redirects within the origin, so that the API key and the owner's code go nowhere else. */
function redirectTarget(
  from: string,
  { statusCode, headers }: HttpResponse,
  redirects: number,
  endpoint: Endpoint,
): string {
  const location = String(headers.location ?? '');
  const target = new URL(URL.canParse(location, from) ? location : '', from);
  const keepsRequest = statusCode === 307 || statusCode === 308;
  if (keepsRequest && target.origin === new URL(from).origin && redirects < MOST_REDIRECTS) return target.href;
  const shown = quote(target.origin + target.pathname, endpoint);
  throw new Failure(
    'configuration',
    `${endpoint.address} redirects to ${shown}: if that is the service you mean, make it the base URL.`,
    { fault: 'address', said: `HTTP ${statusCode}: ${shown}` },
  );
}

async function* bytesOf(body: Readable): AsyncGenerator<Uint8Array> {
  try {
    yield* body.iterator({ destroyOnReturn: false }) as AsyncIterable<Uint8Array>;
  } catch {
    throw new Failure('transient', 'The connection broke during the reply.');
  } finally {
    // The rest of the body is drained, so that the connection can be reused.
    if (!body.destroyed) setTimeout(() => body.destroy(), DRAIN_MS).unref();
    body.resume();
  }
}

/** Reads an error body within size and time limits, so that a broken or endless one does not hide the status. */
async function textOf(body: Readable): Promise<string> {
  const pieces: Buffer[] = [];
  let size = 0;
  const deadline = setTimeout(() => body.destroy(), ERROR_BODY_MS);
  body.on('data', (piece: Buffer) => {
    pieces.push(piece);
    if ((size += piece.length) > ERROR_BODY_BYTES) body.destroy();
  });
  await finished(body).catch(() => undefined);
  clearTimeout(deadline);
  return Buffer.concat(pieces).toString();
}

function connectionFailure(error: unknown, endpoint: Endpoint, isProxied: boolean): Failure {
  const code = codeOf(error) ?? '';
  const words = quote(messageOf(error) || code, endpoint);
  const unreachable = (advice: string): Failure =>
    new Failure('unreachable', `Cannot reach ${endpoint.address}: ${advice}. (${words})`, {
      fault: 'address',
      said: words,
    });
  if (/CERT|SIGNATURE/.test(code))
    return unreachable('check its certificate, or name your own authority in NODE_EXTRA_CA_CERTS');
  if (/SSL|EPROTO/.test(code)) return unreachable('check whether the base URL should begin with http://');
  if (/REFUSED|ENOTFOUND|EAI_|UNREACH|EADDRNOTAVAIL|CONNECT_TIMEOUT|ETIMEDOUT/.test(code) || /^proxy/i.test(words)) {
    return unreachable(
      isProxied
        ? 'check the proxy in HTTPS_PROXY or HTTP_PROXY, and the base URL'
        : 'check that the server is running and that the base URL is right',
    );
  }
  return new Failure('transient', `The connection broke. (${words})`);
}
