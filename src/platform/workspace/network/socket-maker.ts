import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { findSystemProgram, thisMachine } from '../commands/shells';
import type { Address } from './sockets';

/** How long the program waits for another request before it exits. */
const IDLE_MS = 200;
/** It waits this long instead if it was needed again within this time, since each start costs as much as Node's. */
const BUSY_MS = 10_000;
const ENDED = 'Its helper process has ended.';

/**
 * A socket stays in the namespace where it was made, so the program only makes sockets there and hands them over. It is
 * text, so that it starts without loading the bundle. A server may accept a connection before it is handed over, and
 * clearing `server` keeps Node from tracking that one.
 */
const PROGRAM = `
const net = require('node:net');
process.on('disconnect', () => process.exit());
process.on('message', ({ id, action, address }) => {
  const reply = (fields, handle, sent) => process.send({ id, ...fields }, handle, sent ?? (() => {}));
  const fail = (error) => reply({ error: error.message });
  if (action === 'listen') {
    const server = net.createServer({ pauseOnConnect: true }, (socket) => {
      socket.server = null;
      reply({ isAccepted: true }, socket);
    });
    server.on('error', fail).listen(address, () => reply({}, server, () => server.close()));
  } else if (action === 'connect') {
    const socket = new net.Socket().pause();
    socket.on('error', fail).connect(address, () => reply({}, socket));
  } else if (action === 'bind') {
    const socket = require('node:dgram').createSocket('udp4');
    socket.on('error', fail).bind(address.port, address.host, () => reply({}, socket, () => socket.close()));
  } else reply({}, undefined, () => process.exit());
});
process.send({ id: 0, pid: process.ppid }, () => {});
`;

/** Holds the namespace, and runs the program for each line of input. Every run inherits the channel to this process. */
const HOLDER = 'while read -r line; do "$@" </dev/null || exit; done';

interface Reply {
  id: number;
  error?: string;
  pid?: number;
  isAccepted?: boolean;
  handle?: unknown;
}

type Accept = (socket: Socket) => void;

/**
 * Makes a network namespace, and sockets in it. That takes a Node inside, which would add a third to the runner's memory,
 * so it runs only while sockets are asked for. A shell stays in the namespace until this process ends.
 */
export class SocketMaker {
  private readonly holder = startHolder();
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private readonly accepting = new Map<number, Accept>();
  private requests = 0;
  /** Resolves with the shell's id once the program takes requests. It is undefined while the program is not wanted. */
  private running?: Promise<number | undefined>;
  private idleMs = IDLE_MS;
  private idleTimer?: NodeJS.Timeout;
  private stoppedAt = -Infinity;

  constructor() {
    const { holder } = this;
    let said = '';
    holder.stderr?.on('data', (chunk: Buffer) => (said = (said + chunk.toString()).slice(-500)));
    // Writing fails only if the shell has ended, which is reported below.
    (holder.stdin as Socket | null)?.unref().on('error', () => undefined);
    holder.on('message', (reply: Reply, handle) => {
      if (!reply.isAccepted) this.waiting.get(reply.id)?.({ ...reply, handle });
      else if (handle) (this.accepting.get(reply.id) ?? ((socket) => socket.destroy()))(handle as Socket);
    });
    const failAll = (): void => {
      for (const [id, settle] of this.waiting) settle({ id, error: said.trim() || ENDED });
    };
    holder.on('error', failAll).on('close', failAll);
  }

  get isAlive(): boolean {
    return this.holder.connected;
  }

  /** Starts the program unless it runs, and returns the id of the shell. */
  start(): Promise<number | undefined> {
    clearTimeout(this.idleTimer);
    if (this.running) return this.running;
    this.idleMs = performance.now() - this.stoppedAt < BUSY_MS ? BUSY_MS : IDLE_MS;
    this.holder.stdin?.write('\n');
    return (this.running = this.replyTo(0).then(({ pid }) => pid));
  }

  /** Returns the socket or the server. `accept` gets the connections that a server accepted before it arrived. */
  async make(action: 'listen' | 'connect' | 'bind', address: Address, accept?: Accept): Promise<unknown> {
    const id = ++this.requests;
    if (accept) this.accepting.set(id, accept);
    const reply = this.replyTo(id);
    const fail = (error: Error | null): unknown => error && this.waiting.get(id)?.({ id, error: error.message });
    this.start().then(() => this.holder.send({ id, action, address }, fail), fail);
    return (await reply).handle;
  }

  close(): void {
    clearTimeout(this.idleTimer);
    this.holder.stdin?.end();
    if (this.isAlive) this.holder.disconnect();
  }

  private stop(): void {
    this.running = undefined;
    this.stoppedAt = performance.now();
    const id = ++this.requests;
    // The reply comes after every connection that this run of the program has accepted.
    this.waiting.set(id, () => {
      this.waiting.delete(id);
      for (const earlier of this.accepting.keys()) if (earlier < id) this.accepting.delete(earlier);
    });
    this.holder.send({ id, action: 'exit' }, () => undefined);
  }

  /** The shell keeps this process alive only while a reply is awaited. */
  private replyTo(id: number): Promise<Reply> {
    if (!this.isAlive) return Promise.reject(new Error(ENDED));
    const handles = [this.holder, this.holder.channel, this.holder.stderr as Socket | null];
    for (const handle of handles) handle?.ref();
    return new Promise((resolve, reject) => {
      this.waiting.set(id, (reply) => {
        this.waiting.delete(id);
        if (this.waiting.size === 0 && this.isAlive) {
          for (const handle of handles) handle?.unref();
          this.idleTimer = setTimeout(() => this.stop(), this.idleMs).unref();
        }
        if (reply.error === undefined) resolve(reply);
        else reject(new Error(reply.error));
      });
    });
  }
}

function startHolder(): ChildProcess {
  const mounts = ['--dev-bind', '/', '/'];
  const rights = ['--cap-drop', 'ALL', '--cap-add', 'CAP_NET_BIND_SERVICE'];
  // The program listens on ports below 1024, which root may do anyway.
  const args = ['--unshare-net', ...(process.getuid?.() === 0 ? [] : rights), ...mounts];
  const shell = ['/bin/sh', '-c', HOLDER, 'longhaul', process.execPath, '-e', PROGRAM];
  return spawn(findSystemProgram('bwrap', thisMachine()) ?? 'bwrap', [...args, ...shell], {
    cwd: '/',
    env: { ELECTRON_RUN_AS_NODE: '1', LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
    // Ctrl-C must not end the namespace before the commands that use it.
    detached: true,
  });
}
