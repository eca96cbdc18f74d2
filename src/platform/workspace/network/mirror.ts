import { queue } from '../queue';
import { listenerCount, loopbackListeners } from './listeners';
import { type Address, type Listener, relay, type Side } from './sockets';

const GLANCE_MS = 20;
/** The least time between two scans of one side that only a changed count asks for. */
const SHORTEST_MS = 50;
/** The longest time between two scans, which find a listener that has replaced another. */
const LONGEST_MS = 1000;

type Name = 'outside' | 'inside';

interface Watched {
  side: Side;
  /** The listeners that stand in on this side for those of the other. */
  standIns: Map<string, Listener>;
  count?: number;
  scannedAt: number;
}

/** Joins the loopback of two network namespaces, by listening in each wherever something listens in the other. */
export class Mirror {
  private readonly sides: Record<Name, Watched>;
  private readonly enqueue = queue();
  private users = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    outside: Side,
    inside: Side,
    private readonly isMirrored: (address: Address, from: Name) => boolean,
  ) {
    const watched = (side: Side): Watched => ({ side, standIns: new Map(), scannedAt: 0 });
    this.sides = { outside: watched(outside), inside: watched(inside) };
  }

  /** Keeps both sides up to date until the returned function is called. That frees the ports of ended servers. */
  use(): () => Promise<void> {
    if (this.users++ === 0) this.watch();
    return async () => {
      if (--this.users === 0) clearTimeout(this.timer);
      await this.enqueue(async () => this.sides.outside.standIns.size > 0 && this.scan('inside'));
    };
  }

  /** Resolves once everything that listens on this side can be reached from the other. */
  update(from: Name): Promise<void> {
    return this.enqueue(() => this.scan(from));
  }

  /** Stops listening on both sides. */
  close(): void {
    void this.enqueue(async () => {
      for (const { standIns } of Object.values(this.sides)) for (const each of standIns.values()) await each.close();
    });
  }

  private watch(): void {
    const timer = setTimeout(() => {
      void this.enqueue(async () => {
        for (const name of ['inside', 'outside'] as const) if (this.isDue(name)) await this.scan(name);
        if (this.users > 0 && this.timer === timer) this.watch();
      });
    }, GLANCE_MS);
    this.timer = timer.unref();
  }

  private isDue(name: Name): boolean {
    const { side, count, scannedAt } = this.sides[name];
    const age = performance.now() - scannedAt;
    return this.users > 0 && (age > LONGEST_MS || (age > SHORTEST_MS && listenerCount(side.procFolder) !== count));
  }

  private async scan(name: Name): Promise<void> {
    const from = this.sides[name];
    const to = this.sides[name === 'inside' ? 'outside' : 'inside'];
    from.count = listenerCount(from.side.procFolder);
    const found = (await loopbackListeners(from.side.procFolder)).filter((each) => this.isMirrored(each, name));
    from.scannedAt = performance.now();
    const real = new Map(found.map((address) => [`${address.host} ${address.port}`, address]));
    for (const key of from.standIns.keys()) real.delete(key);

    const closing = [...to.standIns].map(async ([key, standIn]) => {
      if (real.has(key)) return;
      await standIn.close();
      to.standIns.delete(key);
    });
    const opening = [...real].map(async ([key, address]) => {
      if (to.standIns.has(key)) return;
      // Where the port is taken, each side keeps its own server. The next scan tries again.
      await to.side
        .listen(address, (client) => relay(client, from.side.connect(address)))
        .then(
          (standIn) => to.standIns.set(key, standIn),
          () => undefined,
        );
    });
    await Promise.all([...closing, ...opening]);
  }
}
