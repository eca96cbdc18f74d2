import { UserError } from '../../../lib/user-error';
import type { MachineDefinition } from '../model/machines';
import { Offline } from '../schema/machine';
import { ExecutorConnection } from './executor-connection';
import type { Holding } from './protocol';

interface Destination {
  name: string;
  /** Called at each attempt to connect, so that the owner can fix the command while a mission waits. */
  define(): MachineDefinition;
  secrets: string[];
  /** The repository root that the mission started in. A connection that leads to another is refused. */
  root?: string;
}

/**
 * The link to a remote machine, which uses one connection at a time. Once that connection fails, every call fails until
 * `reconnect` succeeds.
 */
export class Link {
  /** Called when an established connection is lost. */
  onLost?: (reason: string) => void;
  private current?: Promise<ExecutorConnection>;
  private holding?: Holding;
  private isClosed = false;

  constructor(private readonly to: Destination) {}

  get name(): string {
    return this.to.name;
  }

  connection(): Promise<ExecutorConnection> {
    return (this.current ??= this.open());
  }

  /** Takes the work tree's lock on the remote machine, now and after each reconnect. */
  async hold(holding: Holding): Promise<void> {
    this.holding = holding;
    if (this.current) await this.take(await this.current);
    else await this.connection();
  }

  /** Opens a new connection. Until it succeeds, calls fail at once instead of waiting. */
  async reconnect(signal: AbortSignal): Promise<void> {
    await this.disconnect();
    this.current = Promise.resolve(await this.open(signal));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.disconnect();
  }

  private async disconnect(): Promise<void> {
    await (await this.current?.catch(() => undefined))?.close();
  }

  private async open(signal?: AbortSignal): Promise<ExecutorConnection> {
    const { name, secrets, root } = this.to;
    if (this.isClosed) throw new Offline(name, 'the link is closed');
    const connection = await ExecutorConnection.open(this.to.define(), secrets, signal);
    try {
      if (root !== undefined && connection.repository.root !== root) {
        throw new UserError(
          `The mission works in ${root}, but the command of the machine ${name} now leads to ${connection.repository.root}.`,
        );
      }
      await this.take(connection, signal);
    } catch (error) {
      await connection.close();
      throw error;
    }
    void connection.ended.then(async (reason) => {
      if (this.isClosed) return;
      this.onLost?.(reason);
      await connection.close();
    });
    return connection;
  }

  private async take(connection: ExecutorConnection, signal?: AbortSignal): Promise<void> {
    if (this.holding) await connection.request('hold', this.holding, signal);
  }
}
