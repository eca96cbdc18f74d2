import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdir, readFile, stat } from 'node:fs/promises';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  createMessageConnection,
  type MessageConnection,
  SocketMessageReader,
  SocketMessageWriter,
} from 'vscode-jsonrpc/node';
import { BRIDGE, BridgeAddress, challenge, Greeting, Offer } from '../../../core/models/bridge';
import { parseJson } from '../../../lib/parse-json';
import type { Endpoint } from '../endpoint';

/** Limits the handshake, because a remote window that has lost its connection still accepts ours but never answers. */
const HANDSHAKE_MS = 10_000;
/** Limits opening the model. It is long because the extension that provides the model may have to start first. */
const OPENING_MS = 60_000;

/** Why no window could be used: none is open, none offers the model, or none has this runner's key. */
export type ConnectProblem = 'closed' | 'missing' | 'wrong-key';

/** A connection to a VS Code window that offers the model, and has proved that it has this runner's key. */
export class WindowConnection {
  readonly rpc: MessageConnection;
  maxInputTokens = 0;

  static async open(endpoint: Endpoint, signal?: AbortSignal): Promise<WindowConnection | ConnectProblem> {
    const found: ConnectProblem[] = [];
    for (const path of await socketsIn(fileURLToPath(endpoint.baseUrl))) {
      signal?.throwIfAborted();
      const connection = new WindowConnection(connect(path), signal);
      const problem = await connection.handshake(path, endpoint).catch(() => 'closed' as const);
      if (!problem) return connection;
      connection.close();
      found.push(problem);
    }
    return found.find((each) => each === 'missing') ?? found.find((each) => each === 'wrong-key') ?? 'closed';
  }

  private constructor(
    private readonly socket: Socket,
    signal?: AbortSignal,
  ) {
    this.rpc = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));
    const close = (): void => this.close();
    signal?.addEventListener('abort', close);
    socket.on('timeout', close).on('error', () => undefined);
    socket.on('close', () => {
      signal?.removeEventListener('abort', close);
      this.rpc.dispose();
    });
  }

  /** Closes the connection. Pending requests reject, and the window cancels them. */
  close(): void {
    this.socket.destroy(new Error('The connection was closed.'));
  }

  private async handshake(path: string, { apiKey = '', model }: Endpoint): Promise<ConnectProblem | undefined> {
    const sign = (side: 'window' | 'runner', nonce: string): string =>
      createHmac('sha256', apiKey)
        .update(challenge(side, nonce, path))
        .digest('hex');
    await once(this.socket.setTimeout(HANDSHAKE_MS), 'connect');
    this.rpc.listen();
    const nonce = randomUUID();
    const greeting = Greeting.parse(await this.rpc.sendRequest(BRIDGE.hello, nonce));
    if (greeting.proof !== sign('window', nonce)) return 'wrong-key';
    this.socket.setTimeout(OPENING_MS);
    const offer = Offer.parse(await this.rpc.sendRequest(BRIDGE.open, sign('runner', greeting.nonce), model));
    if (!offer) return 'missing';
    this.socket.setTimeout(0);
    this.maxInputTokens = offer.maxInputTokens;
    return undefined;
  }
}

/** Lists the sockets that windows have announced in `folder`, newest first. */
async function socketsIn(folder: string): Promise<string[]> {
  const found: { socket: string; at: number }[] = [];
  for (const name of await readdir(folder).catch(() => [])) {
    const file = join(folder, name);
    const [text, stats] = await Promise.all([readFile(file, 'utf8'), stat(file)]).catch(() => []);
    const address = BridgeAddress.safeParse(parseJson(text ?? '')).data;
    if (address && stats) found.push({ socket: address.socket, at: stats.mtimeMs });
  }
  return found.sort((a, b) => b.at - a.at).map(({ socket }) => socket);
}
