import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type { Server, Socket } from 'node:net';
import { join } from 'node:path';
import { codeOf } from '../../lib/user-error';
import { claimsOf, type Holder, HOLDER_FILE, holderOfClaim } from './lock-holder';
import { listenPrivately, removeSocket } from './private-socket';

/** An owner-only socket. The locks taken through it are held for as long as it is open. */
export class LockSocket {
  readonly token = randomBytes(16).toString('hex');
  private readonly connections = new Set<Socket>();
  private onConnection: ((socket: Socket) => void) | undefined;

  /** Opens the socket in `folder` if possible, since an agent's commands cannot see into the store. */
  static async open(folder: string): Promise<LockSocket> {
    const { server, path } = await listenPrivately(folder);
    return new LockSocket(server, path);
  }

  private constructor(
    private readonly server: Server,
    private readonly path: string,
  ) {
    server.on('connection', (socket) => {
      this.connections.add(socket);
      socket.on('close', () => this.connections.delete(socket)).on('error', () => socket.destroy());
      if (this.onConnection) this.onConnection(socket);
      else socket.end();
    });
  }

  /** Takes the lock and returns undefined, or returns the live holder that already has it. */
  async claim(lock: string, who: Pick<Holder, 'kind' | 'mission'>): Promise<Holder | undefined> {
    for (;;) {
      const last = claimsOf(lock).at(-1) ?? 0;
      const holder = await holderOfClaim(lock, last);
      if (holder) return holder;
      // A slow process can claim an old number that was removed meanwhile, so a claim must also be the highest.
      if (!this.place(lock, last + 1, who) || claimsOf(lock).at(-1) !== last + 1) continue;
      for (const claim of claimsOf(lock).filter((number) => number <= last)) {
        rmSync(join(lock, String(claim)), { recursive: true, force: true });
      }
      return undefined;
    }
  }

  serve(onConnection: (socket: Socket) => void): void {
    this.onConnection = onConnection;
  }

  /** Releases every lock. Replies that are already queued are still sent. */
  close(): void {
    this.server.close();
    for (const socket of this.connections) socket.destroySoon();
    removeSocket(this.path);
  }

  /** Tries to create a claim. Renaming a folder onto a non-empty one fails, so only one process gets each number. */
  private place(lock: string, number: number, who: Pick<Holder, 'kind' | 'mission'>): boolean {
    mkdirSync(lock, { recursive: true, mode: 0o700 });
    const draft = mkdtempSync(join(lock, 'draft-'));
    try {
      const holder: Holder = { ...who, pid: process.pid, socket: this.path, token: this.token };
      writeFileSync(join(draft, HOLDER_FILE), JSON.stringify(holder));
      renameSync(draft, join(lock, String(number)));
      return true;
    } catch (error) {
      rmSync(draft, { recursive: true, force: true });
      if (['ENOTEMPTY', 'EEXIST'].includes(codeOf(error) ?? '') || claimsOf(lock).includes(number)) return false;
      throw error;
    }
  }
}
