import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as secureRequest, type RequestOptions } from 'node:https';
import { isIP } from 'node:net';
import { codeOf, messageOf, UserError } from '../../../lib/user-error';
import { addressOf, unbracketed } from '../network/upstream';
import { portsThatLeadOut } from '../network/ways-out';
import type { Mask } from '../secrets';
import { LONGEST_TIMER_MS } from '../timeout';
import type { HttpRequest, HttpResponse } from '../web';
import { readBody } from './body';
import { LOOPBACK_ADDRESSES, loopbackUrl } from './loopback';

/**
 * Errors after which nothing was sent, so the next address can be tried. All but the first mean IPv4 or IPv6 is off.
 */
const UNREACHED = ['ECONNREFUSED', 'EADDRNOTAVAIL', 'EAFNOSUPPORT', 'ENETUNREACH'];

export async function request(wanted: HttpRequest, mask: Mask, signal: AbortSignal): Promise<HttpResponse> {
  signal.throwIfAborted();
  const url = loopbackUrl(wanted.url);
  if (portsThatLeadOut().includes(addressOf(url).port))
    throw new UserError(`${url.host} is a proxy or a resolver, which would pass the request on to another machine.`);
  const started = performance.now();
  const deadline = new AbortController();
  const giveUp = (): void => deadline.abort();
  const timer = setTimeout(giveUp, Math.min(wanted.timeoutSeconds * 1000, LONGEST_TIMER_MS));
  signal.addEventListener('abort', giveUp);
  try {
    const response = await reach(url, wanted, deadline.signal);
    const content = await readBody(response, deadline.signal, mask);
    signal.throwIfAborted();
    const headers = Object.entries(response.headers).map(([name, value = '']): [string, string] => [
      mask(name),
      mask([value].flat().join('\n')),
    ]);
    const seconds = (performance.now() - started) / 1000;
    return { status: response.statusCode ?? 0, headers: Object.fromEntries(headers), ...content, seconds };
  } catch (error) {
    signal.throwIfAborted();
    if (deadline.signal.aborted) throw new UserError(`${url.host} did not answer in ${wanted.timeoutSeconds} seconds.`);
    throw error instanceof UserError
      ? error
      : new UserError(mask(`The request to ${url.host} failed: ${messageOf(error)}`));
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
  }
}

async function reach(url: URL, wanted: HttpRequest, signal: AbortSignal): Promise<IncomingMessage> {
  for (const address of url.hostname === 'localhost' ? LOOPBACK_ADDRESSES : [unbracketed(url.hostname)]) {
    try {
      return await send(url, address, wanted, signal);
    } catch (error) {
      if (!UNREACHED.includes(codeOf(error) ?? '')) throw error;
    }
  }
  throw new UserError(`The connection to ${url.host} was refused: nothing listens there. Is the service running?`);
}

function send(url: URL, address: string, wanted: HttpRequest, signal: AbortSignal): Promise<IncomingMessage> {
  const { method, headers, body } = wanted;
  const isFramed = Object.keys(headers ?? {}).some((name) => /^(content-length|transfer-encoding)$/i.test(name));
  const options: RequestOptions = {
    method,
    // Without a length, Node would send the body of a DELETE or a GET with no framing.
    headers: { ...(body && !isFramed && { 'content-length': Buffer.byteLength(body) }), ...headers },
    // The shared agent may use a proxy, and DNS may resolve `localhost` to anything, so neither is used.
    agent: false,
    family: isIP(address),
    lookup: (_name, _options, found) => found(null, address, isIP(address)),
    // Development servers use self-signed certificates, and a loopback connection cannot be intercepted.
    rejectUnauthorized: false,
    signal,
  };
  return new Promise((resolve, reject) => {
    (url.protocol === 'https:' ? secureRequest : plainRequest)(url, options, resolve)
      .on('error', reject)
      .on('close', () => reject(new Error('the connection ended without an ordinary response')))
      .end(body);
  });
}
