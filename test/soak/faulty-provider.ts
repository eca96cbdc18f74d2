import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { someOf } from './setting';

const STREAM = { 'content-type': 'text/event-stream' };
const PAGE = { 'content-type': 'text/html' };

const refuse = (status, message, headers) => (response) =>
  response
    .writeHead(status, { 'content-type': 'application/json', ...headers })
    .end(JSON.stringify({ error: { message } }));

/** Each spoils one reply. `events` are those of the whole stream, and `at` is one before the last few. */
const FAULTS = {
  429: refuse(429, 'Rate limit reached.'),
  '429 with a wait': refuse(429, 'Rate limit reached.', { 'retry-after': '1' }),
  500: refuse(500, 'The server had an error.'),
  529: refuse(529, 'Overloaded'),
  "a gateway's 502": (response) => response.writeHead(502, PAGE).end('<html><h1>502 Bad Gateway</h1></html>'),
  'a reset': (response) => response.socket.resetAndDestroy(),
  'a reset in the stream': (response, events, at) =>
    response.writeHead(200, STREAM).write(halfOf(events, at), () => response.socket?.resetAndDestroy()),
  'a stream that ends between events': (response, events, at) =>
    response.writeHead(200, STREAM).end(events.slice(0, at).join('')),
  'a stream that ends within an event': (response, events, at) =>
    response.writeHead(200, STREAM).end(halfOf(events, at)),
  'an empty stream': (response) => response.writeHead(200, STREAM).end(),
  'a stall': (response, events, at) => response.writeHead(200, STREAM).write(events.slice(0, at).join('')),
  'no answer': () => undefined,
  'a garbled event': (response, events, at) =>
    response.writeHead(200, STREAM).end(`${halfOf(events, at)}\n\n${events.slice(at + 1).join('')}`),
  'an error in the stream': (response, events, at) => {
    const error = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } };
    response
      .writeHead(200, STREAM)
      .end(`${events.slice(0, at).join('')}event: error\ndata: ${JSON.stringify(error)}\n\n`);
  },
  'a sign-in page': (response) =>
    response.writeHead(200, PAGE).end('<!DOCTYPE html><title>Sign in to the network</title>'),
};

export const FAULT_NAMES = Object.keys(FAULTS);

function halfOf(events, at) {
  return events.slice(0, at).join('') + events[at].slice(0, -12);
}

/** Stands before a scripted model, on any wire, and spoils one reply of each three. It goes through all faults before it repeats one. */
export async function startFaultyProvider(model, random, names = FAULT_NAMES) {
  const faults = [];
  let [coming, turns, calls] = [[], [], 0];

  function nextFault() {
    if (turns.length === 0) turns = someOf([true, false, false], 3, random);
    // A runner takes a fault in its very first call for a wrong setting, and says so at once.
    if (++calls === 1) turns = [false, true, false];
    if (!turns.pop()) return undefined;
    if (coming.length === 0) coming = someOf(names, Infinity, random);
    return coming.pop();
  }

  async function relay(request, response) {
    const { method, url } = request;
    const headers = Object.entries(request.headers).filter(([name]) =>
      /^(authorization|x-api-key|anthropic-)/.test(name),
    );
    const body = method === 'POST' ? await buffer(request) : undefined;
    const reply = await fetch(new URL(url, model.baseUrl), { method, headers, body });
    const text = await reply.text();
    const fault = body && reply.ok && nextFault();
    if (!fault)
      return response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') }).end(text);
    const events = text.split(/(?<=\n\n)/);
    faults.push(fault);
    FAULTS[fault](response, events, 1 + Math.floor(random() * (events.length - 3)));
  }

  const server = createServer((request, response) => void relay(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    faults,
    calls: () => calls,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
