import { UserError } from '../../../lib/user-error';
import type { MachineDefinition } from '../model/machines';
import { Offline } from '../schema/machine';
import { Line } from './line';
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
  private current?: Promise<Line>;
  private holding?: Holding;
  private isClosed = false;

  constructor(private readonly to: Destination) {}

  get name(): string {
    return this.to.name;
  }

  line(): Promise<Line> {
    return (this.current ??= this.open());
  }

  /** Takes the work tree's lock on the remote machine, now and after each reconnect. */
  async hold(holding: Holding): Promise<void> {
    this.holding = holding;
    if (this.current) await this.take(await this.current);
    else await this.line();
  }

  /** Opens a new connection. Until it succeeds, calls fail at once instead of waiting. */
  async reconnect(signal: AbortSignal): Promise<void> {
    await this.hangUp();
    this.current = Promise.resolve(await this.open(signal));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.hangUp();
  }

  private async hangUp(): Promise<void> {
    await (await this.current?.catch(() => undefined))?.close();
  }

  private async open(signal?: AbortSignal): Promise<Line> {
    const { name, secrets, root } = this.to;
    if (this.isClosed) throw new Offline(name, 'the link is closed');
    const line = await Line.open(this.to.define(), secrets, signal);
    try {
      if (root !== undefined && line.repository.root !== root) {
        throw new UserError(
          `The mission works in ${root}, but the command of the machine ${name} now leads to ${line.repository.root}.`,
        );
      }
      await this.take(line, signal);
    } catch (error) {
      await line.close();
      throw error;
    }
    void line.ended.then(async (reason) => {
      if (this.isClosed) return;
      this.onLost?.(reason);
      await line.close();
    });
    return line;
  }

  private async take(line: Line, signal?: AbortSignal): Promise<void> {
    if (this.holding) await line.request('hold', this.holding, signal);
  }
}
