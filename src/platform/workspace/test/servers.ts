import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

export async function serve(listener: RequestListener, host = '127.0.0.1') {
  const server = createServer(listener).listen(0, host);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { port, url: `http://localhost:${port}`, close };
}

export async function freePort() {
  const { port, close } = await serve(() => undefined);
  await close();
  return port;
}

export const never = new AbortController().signal;
