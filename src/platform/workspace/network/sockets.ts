import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';

const BACKLOG = 4096;

export interface Address {
  host: string;
  port: number;
}

export interface Listener {
  port: number;
  close(): Promise<void>;
}

/** One network namespace: this process's, or the sandbox's. */
export interface Side {
  /** The folder in /proc that lists its sockets. */
  procFolder: string;
  listen(address: Address, onConnection: (socket: Socket) => void): Promise<Listener>;
  connect(address: Address): Promise<Socket>;
}

export const THIS_MACHINE: Side = {
  procFolder: '/proc/self/net',
  listen: listenOn,
  async connect(address) {
    const socket = connect({ ...address, autoSelectFamily: true, autoSelectFamilyAttemptTimeout: 1000 });
    await once(socket.unref(), 'connect');
    return socket;
  },
};

/** Listens at an address, or takes over the socket of another server. Connections arrive paused. */
export async function listenOn(at: Address | Server, onConnection: (socket: Socket) => void): Promise<Listener> {
  const server = createServer({ pauseOnConnect: true }, onConnection).listen(at, BACKLOG);
  await once(server.unref(), 'listening');
  server.on('error', () => undefined);
  return { port: (server.address() as AddressInfo).port, close: () => Promise.resolve(void server.close()) };
}

/** Connects a client to a server once that is reached, and resets the client if it is not. */
export function relay(client: Socket, reaching: Promise<Socket>): void {
  prepare(client);
  reaching.then(
    (server) => {
      if (client.destroyed) return void server.destroy();
      prepare(server);
      forward(client, server);
      forward(server, client);
    },
    () => reset(client),
  );
}

function prepare(socket: Socket): void {
  // Some protocols end their request by closing one direction, and then read the answer.
  socket.allowHalfOpen = true;
  socket.setNoDelay().unref();
  socket.on('error', () => undefined);
}

function forward(from: Socket, to: Socket): void {
  if (from.readableEnded) to.end();
  else from.pipe(to);
  from.once('close', (hadError) => (hadError ? reset(to) : to.destroySoon()));
}

function reset(socket: Socket): void {
  // A socket that is being shut down cannot be reset.
  if (socket.destroyed || socket.writableEnded || 'encrypted' in socket) socket.destroy();
  else socket.resetAndDestroy();
}
