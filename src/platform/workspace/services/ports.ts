import { connect, createServer } from 'node:net';
import { codeOf } from '../../../lib/user-error';
import { LOOPBACK_ADDRESSES } from '../http/loopback';

const CONNECT_MS = 3000;

/**
 * Whether something listens on a port. Binding detects that without connecting, but misses privileged ports and, on
 * macOS and Windows, listeners on the wildcard address. So a port that seems free also gets a connection attempt.
 */
export async function isTaken(port: number): Promise<boolean> {
  for (const host of LOOPBACK_ADDRESSES) if (await isBound(host, port)) return true;
  return accepts(port);
}

export async function accepts(port: number): Promise<boolean> {
  for (const host of LOOPBACK_ADDRESSES) if (await connects(host, port)) return true;
  return false;
}

function isBound(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.on('error', (error) => resolve(codeOf(error) === 'EADDRINUSE'));
    server.listen({ host, port }, () => server.close(() => resolve(false)));
  });
}

function connects(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host, port, timeout: CONNECT_MS });
    const settle = (isOpen: boolean): void => {
      socket.destroy();
      resolve(isOpen);
    };
    socket.on('connect', () => settle(true));
    socket.on('error', () => settle(false));
    socket.on('timeout', () => settle(false));
  });
}
