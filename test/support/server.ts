import { once } from 'node:events';
import { createServer } from 'node:net';

/** A server that holds a port of its own, until it is closed. */
export async function occupiedPort() {
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    port: server.address().port,
    isOpen: () => server.listening,
    close: () => new Promise((resolve) => server.close(resolve)),
  };
}

export async function freePort() {
  const { port, close } = await occupiedPort();
  await close();
  return port;
}

export function isFree(port) {
  const server = createServer().listen(port, '127.0.0.1');
  return new Promise((resolve) =>
    server.on('error', () => resolve(false)).on('listening', () => server.close(() => resolve(true))),
  );
}
