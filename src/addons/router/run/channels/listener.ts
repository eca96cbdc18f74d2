import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import * as z from 'zod';
import { oneLine } from '../../../../lib/text';
import { codeOf, messageOf, UserError } from '../../../../lib/user-error';

export const MAX_BODY_BYTES = 1 << 20;
const MAX_PER_MINUTE = 600;
const WARNINGS_PER_MINUTE = 5;
const MAX_CONNECTIONS = 128;
const RECEIVE_MS = 10_000;
const FRESH_SECONDS = 300;

export interface HookRequest {
  header: (name: string) => string;
  body: Buffer;
}

/** Handles the webhook requests of one service. */
export interface Hook {
  isAuthentic(request: HookRequest): boolean;
  /** The request is acknowledged when this resolves. The result is sent as the JSON response. */
  take(request: HookRequest): Promise<object | void>;
}

export interface Listener {
  address: string;
  close(): Promise<void>;
}

interface Answer {
  status: number;
  body: object;
}

/** Serves each hook at `/<its name>`. */
export async function listen(
  { host, port, perMinute = MAX_PER_MINUTE }: { host: string; port: number; perMinute?: number },
  hooks: Map<string, Hook>,
  warn: (text: string) => void,
): Promise<Listener> {
  // Only authenticated requests count towards the rate limit, so forged ones cannot crowd them out. A limit per address
  // would not work: behind a tunnel, all requests come from one address.
  const routes = new Map([...hooks].map(([name, hook]) => [`/${name}`, { hook, admits: rateLimiter(perMinute) }]));
  const mayWarn = rateLimiter(WARNINGS_PER_MINUTE);

  async function answer(request: IncomingMessage): Promise<Answer> {
    const path = request.url?.split('?')[0]?.replace(/\/$/, '') ?? '';
    const route = routes.get(path);
    if (!route) return { status: 404, body: { error: 'No channel is at this path.' } };
    if (request.method !== 'POST') return { status: 405, body: { error: 'Send a POST.' } };
    const refuse = (status: number, error: string, detail = error): Answer => {
      if (mayWarn()) warn(`A request to ${path} was refused. ${detail}`);
      return { status, body: { error } };
    };
    try {
      const body = await bodyOf(request);
      if (!body) return refuse(413, `The body is over the limit of ${MAX_BODY_BYTES / 2 ** 20} MB.`);
      const taken = { body, header: (name: string) => String(request.headers[name] ?? '') };
      if (!route.hook.isAuthentic(taken)) return refuse(401, 'Its signature is missing, wrong or too old.');
      if (!route.admits()) return refuse(429, `There were more than ${perMinute} in a minute.`);
      return { status: 200, body: (await route.hook.take(taken)) ?? {} };
    } catch (error) {
      if (error instanceof Malformed) return refuse(400, error.message);
      return refuse(503, 'The event could not be stored. Send it again.', messageOf(error));
    }
  }

  const limits = { requestTimeout: RECEIVE_MS, headersTimeout: RECEIVE_MS, connectionsCheckingInterval: 2000 };
  const answering = new Set<Promise<unknown>>();
  const server = createServer(limits, (request, response) => {
    const work = answer(request).then(({ status, body }) => {
      if (status === 429 || status === 503) response.setHeader('retry-after', 60);
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
      answering.delete(work);
    });
    answering.add(work);
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    const reason = codeOf(error) === 'EADDRINUSE' ? 'it is in use. Choose another with "listen"' : messageOf(error);
    throw new UserError(`Cannot listen on port ${port} of ${host}: ${reason}.`);
  });
  return {
    address: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await Promise.all(answering);
    },
  };
}

class Malformed extends Error {}

export function parseJson<T>(json: Buffer | string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(json.toString().replace(/^\ufeff/, '')));
  } catch (error) {
    const detail = error instanceof z.ZodError ? oneLine(z.prettifyError(error), 300) : 'It is not JSON.';
    throw new Malformed(`The body cannot be read. ${detail}`);
  }
}

/** Compares in constant time, even if the lengths differ. */
export function timingSafeEquals(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

export function isFresh(epochSeconds: string): boolean {
  return Math.abs(Date.now() / 1000 - Number(epochSeconds)) <= FRESH_SECONDS;
}

/** Resolves to undefined if the body is too large. The rest is discarded, so that the sender can read the response. */
function bodyOf(request: IncomingMessage): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) return resolve(undefined);
    const pieces: Buffer[] = [];
    let size = 0;
    request.on('data', (piece: Buffer) => {
      if ((size += piece.length) > MAX_BODY_BYTES) resolve(undefined);
      else pieces.push(piece);
    });
    request.on('end', () => resolve(Buffer.concat(pieces))).on('error', reject);
  });
}

/** Returns a function that returns true at most `perMinute` times in each minute. */
function rateLimiter(perMinute: number): () => boolean {
  let [since, used] = [-Infinity, 0];
  return () => {
    if (performance.now() - since >= 60_000) [since, used] = [performance.now(), 0];
    return ++used <= perMinute;
  };
}
