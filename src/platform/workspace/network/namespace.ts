import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket as DatagramSocket } from 'node:dgram';
import { closeSync, openSync, readlinkSync } from 'node:fs';
import type { Socket } from 'node:net';
import { messageOf, UserError } from '../../../lib/user-error';
import { findSystemProgram, thisMachine } from '../commands/shells';
import type { Address, Side } from './sockets';

export const NO_NSENTER = 'nsenter is not installed. Install the package "util-linux".';

/**
 * The program that lives in the namespace. A socket stays in the namespace where it was made, so the program only makes
 * sockets there and hands them over. It is text, so that it starts without loading the bundle. Clearing `server` keeps
 * Node from tracking each connection that was handed over.
 */
const SOCKET_MAKER = `
const net = require('node:net');
const servers = new Map();
process.on('disconnect', () => process.exit());
process.on('message', ({ id, action, address, server }) => {
  const reply = (fields, handle, sent) => process.send({ id, ...fields }, handle, sent ?? (() => {}));
  const fail = (error) => reply({ error: error.message });
  if (action === 'listen') {
    const made = net.createServer({ pauseOnConnect: true }, (socket) => {
      socket.server = null;
      reply({ isAccepted: true }, socket);
    });
    made.on('error', fail).listen({ ...address, backlog: 4096 }, () => {
      servers.set(id, made);
      reply({ port: made.address().port });
    });
  } else if (action === 'close') {
    servers.get(server).close();
    servers.delete(server);
    reply({});
  } else if (action === 'connect') {
    const socket = new net.Socket().pause();
    socket.on('error', fail).connect(address, () => reply({}, socket));
  } else {
    const socket = require('node:dgram').createSocket('udp4');
    socket.on('error', fail).bind(address.port, address.host, () => reply({}, socket, () => socket.close()));
  }
});
process.send({ id: 0, pid: process.pid }, () => {});
`;

interface Reply {
  id: number;
  error?: string;
  port?: number;
  pid?: number;
  isAccepted?: boolean;
  handle?: unknown;
}

/** A Linux network namespace with nothing but loopback, which commands join. It ends with this process. */
export class Namespace implements Side {
  /** The command prefix that joins the namespace. */
  readonly prefix: string[] = [];
  procFolder = '';
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private readonly accepting = new Map<number, (socket: Socket) => void>();
  private readonly held: number[] = [];
  private requests = 0;

  static async open(): Promise<Namespace> {
    try {
      const nsenter = findSystemProgram('nsenter', thisMachine());
      if (!nsenter) throw new Error(NO_NSENTER);
      const namespace = new Namespace(startSocketMaker());
      await namespace.start(nsenter);
      return namespace;
    } catch (error) {
      throw new UserError(
        `The sandbox cannot close the network here: ${messageOf(error)} To leave it open, allow the host "*".`,
      );
    }
  }

  private constructor(private readonly child: ChildProcess) {
    let said = '';
    child.stderr?.on('data', (chunk: Buffer) => (said = (said + chunk.toString()).slice(-500)));
    child.on('message', (reply: Reply, handle) => {
      if (!reply.isAccepted) this.waiting.get(reply.id)?.({ ...reply, handle });
      else if (handle) (this.accepting.get(reply.id) ?? ((socket) => socket.destroy()))(handle as Socket);
    });
    const failAll = (): void => {
      for (const [id, settle] of this.waiting) settle({ id, error: said.trim() || 'Its helper process has ended.' });
    };
    child.on('error', failAll).on('close', failAll);
  }

  get isAlive(): boolean {
    return this.child.connected;
  }

  async listen(address: Address, onConnection: (socket: Socket) => void): ReturnType<Side['listen']> {
    const server = this.requests + 1;
    this.accepting.set(server, onConnection);
    const forget = (): void => void this.accepting.delete(server);
    const { port = address.port } = await this.ask({ action: 'listen', address }).catch((error: unknown) => {
      forget();
      throw error;
    });
    return { port, close: () => this.ask({ action: 'close', server }).then(forget, forget) };
  }

  async connect(address: Address): Promise<Socket> {
    return (await this.ask({ action: 'connect', address })).handle as Socket;
  }

  async bindDatagrams(address: Address): Promise<DatagramSocket> {
    return (await this.ask({ action: 'bind', address })).handle as DatagramSocket;
  }

  close(): void {
    if (this.isAlive) this.child.disconnect();
    for (const descriptor of this.held.splice(0)) closeSync(descriptor);
  }

  private async start(nsenter: string): Promise<void> {
    const { pid } = await this.replyTo(0);
    this.procFolder = `/proc/${pid}/net`;
    // Commands join through this process's descriptors. The helper's id could pass to a process with an open network.
    const hold = (kind: string): string => {
      this.held.push(openSync(`/proc/${pid}/ns/${kind}`, 'r'));
      return `--${kind}=/proc/${process.pid}/fd/${this.held.at(-1)}`;
    };
    const hasOwnUsers = readlinkSync(`/proc/${pid}/ns/user`) !== readlinkSync('/proc/self/ns/user');
    this.prefix.push(nsenter, ...(hasOwnUsers ? [hold('user'), '--preserve-credentials'] : []), hold('net'), '--');
  }

  private ask(request: { action: string; address?: Address; server?: number }): Promise<Reply> {
    const id = ++this.requests;
    const reply = this.replyTo(id);
    this.child.send({ id, ...request }, (error) => error && this.waiting.get(id)?.({ id, error: error.message }));
    return reply;
  }

  /** The helper keeps this process alive only while a reply is awaited. */
  private replyTo(id: number): Promise<Reply> {
    const handles = [this.child, this.child.channel, this.child.stderr as Socket | null];
    for (const handle of handles) handle?.ref();
    return new Promise((resolve, reject) => {
      this.waiting.set(id, (reply) => {
        this.waiting.delete(id);
        if (this.waiting.size === 0 && this.isAlive) for (const handle of handles) handle?.unref();
        if (reply.error === undefined) resolve(reply);
        else reject(new Error(reply.error));
      });
    });
  }
}

function startSocketMaker(): ChildProcess {
  const mounts = ['--dev-bind', '/', '/'];
  const rights = ['--cap-drop', 'ALL', '--cap-add', 'CAP_NET_BIND_SERVICE'];
  // The helper listens on ports below 1024, which root may do anyway.
  const args = ['--unshare-net', ...(process.getuid?.() === 0 ? [] : rights), ...mounts];
  return spawn(findSystemProgram('bwrap', thisMachine()) ?? 'bwrap', [...args, process.execPath, '-e', SOCKET_MAKER], {
    cwd: '/',
    env: { ELECTRON_RUN_AS_NODE: '1', LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    // Ctrl-C must not end the helper before the commands that use it.
    detached: true,
  });
}
