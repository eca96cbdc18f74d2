import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { messageOf } from '../../../lib/user-error';
import { type Address, type Listener, relay, type Side } from './sockets';
import { addressOf, authorizationFor, connectTo, dial, upstreamFor } from './upstream';

type Admits = (target: Address) => Promise<boolean>;

const HOP_HEADERS = /^(proxy-.*|connection|keep-alive|host)$/i;

/** Starts an HTTP proxy on a free port, which connects only to the hosts that `admits` accepts. */
export async function startProxy(side: Pick<Side, 'listen'>, host: string, admits: Admits): Promise<Listener> {
  const server = createServer({ requestTimeout: 0 }, (asked, answer) => {
    forward(asked, answer, admits).catch((error: unknown) => answer.writeHead(502).end(`${messageOf(error)}\n`));
  });
  server.on('connect', (asked: IncomingMessage, client: Socket, head: Buffer) => {
    client.on('error', () => undefined);
    tunnel(asked, client, head, admits).catch((error: unknown) => decline(client, '502 Bad Gateway', messageOf(error)));
  });
  const clients = new Set<Socket>();
  const listener = await side.listen({ host, port: 0 }, (client) => {
    clients.add(client.unref().once('close', () => clients.delete(client)));
    client.allowHalfOpen = true;
    server.emit('connection', client);
    client.resume();
  });
  return {
    port: listener.port,
    close() {
      for (const client of clients) client.destroy();
      return listener.close();
    },
  };
}

async function tunnel({ url }: IncomingMessage, client: Socket, head: Buffer, admits: Admits): Promise<void> {
  const target = addressOf(new URL(`https://${url}`));
  if (!(await admits(target))) return decline(client, '403 Refused by the sandbox', refusalOf(target));
  const server = await dial(target);
  client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
  if (head.length > 0) server.write(head);
  relay(client, Promise.resolve(server));
}

async function forward(asked: IncomingMessage, answer: ServerResponse, admits: Admits): Promise<void> {
  const url = new URL(asked.url ?? '');
  if (!/^https?:$/.test(url.protocol)) throw new Error(`${url.protocol} cannot be used through the sandbox's proxy.`);
  if (!(await admits(addressOf(url))))
    return void answer.writeHead(403, 'Refused by the sandbox').end(`${refusalOf(addressOf(url))}\n`);
  const proxy = upstreamFor(url);
  const connection = await connectTo(proxy ?? url);
  answer.once('close', () => connection.destroy());
  const headers = { ...endToEnd(asked), host: url.host, ...(proxy && authorizationFor(proxy)) };
  const path = `${proxy ? url.origin : ''}${url.pathname}${url.search}`;
  await new Promise<void>((resolve, reject) => {
    const sent = request({ method: asked.method, path, headers, createConnection: () => connection }, (response) => {
      if ((response.statusCode ?? 0) < 100) return reject(new Error(`${url.host} gave no valid status.`));
      pipeline(response, answer.writeHead(response.statusCode ?? 502, endToEnd(response)), () => undefined);
      resolve();
    });
    asked.pipe(sent.on('error', reject));
  });
}

function endToEnd({ headers }: IncomingMessage): IncomingMessage['headers'] {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name)));
}

function decline(client: Socket, status: string, text: string): void {
  client.resume().end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n${text}\n`);
}

function refusalOf({ host, port }: Address): string {
  return `The sandbox does not allow connections to ${host}:${port}.`;
}
