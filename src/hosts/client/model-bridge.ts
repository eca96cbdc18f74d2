import { createHmac, randomUUID, timingSafeEqual } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import type { Server, Socket } from 'node:net';
import { join } from 'node:path';
import { createMessageConnection, SocketMessageReader, SocketMessageWriter } from 'vscode-jsonrpc/node';
import {
  BRIDGE,
  BridgeAddress,
  challenge,
  Chat,
  type ChatEnd,
  type Greeting,
  type Offer,
  type Part,
} from '../../core/models/bridge';
import { accepts } from '../../platform/store/lock-holder';
import { listenPrivately, removeSocket } from '../../platform/store/private-socket';

/** The models that a host can lend to runners. */
export interface HostModels {
  /** Returns the shared secret that a runner must prove that it knows. */
  key(): Promise<string | undefined>;
  find(name: string): Promise<HostModel | undefined>;
}

export interface HostModel {
  maxInputTokens: number;
  chat(chat: Chat, onPart: (part: Part) => void, signal: AbortSignal): Promise<ChatEnd>;
}

/** A connection that has not authenticated is closed after this many bytes, or this much time. */
const UNAUTHENTICATED_BYTES = 10_000;
const UNAUTHENTICATED_MS = 30_000;
const HEARTBEAT_MS = 10_000;

/** Serves the editor's models to runners over a private socket. Each side proves that it knows the shared key. */
export class ModelBridge {
  private readonly sockets = new Set<Socket>();
  private readonly file: string;

  static async open(folder: string, models: HostModels): Promise<ModelBridge> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await removeDead(folder);
    const { server, path } = await listenPrivately();
    return new ModelBridge(folder, server, path, models);
  }

  private constructor(
    folder: string,
    private readonly server: Server,
    private readonly path: string,
    private readonly models: HostModels,
  ) {
    this.file = join(folder, `${randomUUID()}.json`);
    server.on('connection', (socket) => this.serve(socket));
  }

  /** Publishes this bridge's address. Runners try the most recently announced bridge first. */
  async announce(): Promise<void> {
    const address: BridgeAddress = { version: 1, socket: this.path };
    await writeFile(this.file, JSON.stringify(address), { mode: 0o600 });
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
    rmSync(this.file, { force: true });
    removeSocket(this.path);
  }

  private serve(socket: Socket): void {
    const connection = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));
    const closed = new AbortController();
    const nonce = randomUUID();
    let isAuthenticated = false;
    let model: HostModel | undefined;
    const deadline = setTimeout(() => isAuthenticated || socket.destroy(), UNAUTHENTICATED_MS);
    this.sockets.add(socket);
    socket.on('data', () => isAuthenticated || socket.bytesRead < UNAUTHENTICATED_BYTES || socket.destroy());
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      clearTimeout(deadline);
      this.sockets.delete(socket);
      connection.dispose();
      closed.abort();
    });

    connection.onRequest(BRIDGE.hello, async (theirs: unknown): Promise<Greeting> => {
      return { proof: await this.sign('window', String(theirs)), nonce };
    });
    connection.onRequest(BRIDGE.open, async (proof: unknown, name: unknown): Promise<Offer> => {
      isAuthenticated = isSame(String(proof), await this.sign('runner', nonce));
      if (!isAuthenticated) throw new Error("That is not this editor's key.");
      model = await this.models.find(String(name));
      return model ? { maxInputTokens: model.maxInputTokens } : null;
    });
    connection.onRequest(BRIDGE.chat, async (chat: unknown): Promise<ChatEnd> => {
      if (!model) throw new Error('No model has been opened.');
      const send = (part: Part): void => {
        if (!socket.destroyed) connection.sendNotification(BRIDGE.part, part).catch(() => socket.destroy());
      };
      const pulse = setInterval(() => send({ type: 'alive', isOutput: false }), HEARTBEAT_MS);
      closed.signal.addEventListener('abort', () => clearInterval(pulse));
      return model.chat(Chat.parse(chat), send, closed.signal);
    });
    connection.listen();
  }

  private async sign(side: 'window' | 'runner', nonce: string): Promise<string> {
    const key = (await this.models.key()) || randomUUID();
    return createHmac('sha256', key)
      .update(challenge(side, nonce, this.path))
      .digest('hex');
  }
}

function isSame(one: string, other: string): boolean {
  const [a, b] = [Buffer.from(one), Buffer.from(other)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Removes the address files and sockets that killed windows left behind. */
async function removeDead(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    try {
      const { socket } = BridgeAddress.parse(JSON.parse(await readFile(join(folder, name), 'utf8')));
      if (await accepts(socket)) continue;
      rmSync(join(folder, name));
      removeSocket(socket);
    } catch {
      // Another window is writing or removing this file, or a later version of Longhaul wrote it.
    }
  }
}
