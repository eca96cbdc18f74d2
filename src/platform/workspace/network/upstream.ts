import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { isIP, type Socket } from 'node:net';
import { connect as secure } from 'node:tls';
import { proxyFor } from '../../models/proxy';
import { type Address, THIS_MACHINE } from './sockets';

export const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'all_proxy'].flatMap((name) => [name, name.toUpperCase()]);

/** Returns the owner's own proxies, which their environment names. */
export function ownProxies(env = process.env): URL[] {
  return PROXY_VARIABLES.flatMap((name) => env[name]?.trim() || [])
    .map((value) => (value.includes('://') ? value : `http://${value}`))
    .flatMap((value) => (URL.canParse(value) ? new URL(value) : []));
}

/** Returns the owner's proxy for a URL, if they have one. */
export function upstreamFor(url: URL): URL | undefined {
  const proxy = proxyFor(url, process.env);
  if (proxy && !/^https?:/i.test(proxy)) throw new Error('Only an http or https proxy can be used from the sandbox.');
  return proxy ? new URL(proxy) : undefined;
}

export function addressOf({ hostname, port, protocol }: URL): Address {
  return { host: hostname, port: Number(port || (protocol === 'https:' ? 443 : 80)) };
}

/** Opens a TCP connection to a host, through the owner's proxy if they have one. */
export async function dial({ host, port }: Address): Promise<Socket> {
  const proxy = upstreamFor(new URL(`https://${host}:${port}`));
  if (!proxy) return THIS_MACHINE.connect({ host: unbracketed(host), port });
  const connection = await connectTo(proxy);
  const path = `${host}:${port}`;
  const headers = { host: path, ...authorizationFor(proxy) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => connection }).end();
  const [{ statusCode }, socket, head] = (await once(asking, 'connect')) as [IncomingMessage, Socket, Buffer];
  if (statusCode !== 200) {
    socket.destroy();
    throw new Error(`The proxy ${proxy.host} answered with status ${statusCode}.`);
  }
  socket.unshift(head);
  return socket;
}

/** Connects straight to a URL's server, with TLS if it is https. */
export async function connectTo(url: URL): Promise<Socket> {
  const { host, port } = addressOf(url);
  return securedFor(url, await THIS_MACHINE.connect({ host: unbracketed(host), port }));
}

export function securedFor({ protocol, hostname }: URL, socket: Socket): Socket {
  const host = unbracketed(hostname);
  return protocol === 'https:' ? secure({ socket, host, servername: isIP(host) ? undefined : host }) : socket;
}

export function authorizationFor({ username, password }: URL): Record<string, string> {
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  return username ? { 'proxy-authorization': `Basic ${login}` } : {};
}

export function unbracketed(host: string): string {
  return host.replace(/^\[|\]$/g, '');
}
