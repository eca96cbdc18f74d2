import { queue } from '../queue';
import { listenerCount, type Listening, loopbackListeners } from './listeners';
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

/** What a mirror keeps from the other side. */
export interface Exclusions {
  /** Whether a listener is no server to be reached at all. */
  isIgnored(address: Address, from: Name): boolean;
  /** Returns those of the machine's servers that are hidden from the inside. */
  hiddenAmong(servers: Listening[]): Listening[];
}

/** The open mirrors of this process. */
const mirrors = new Set<Mirror>();

/**
 * Joins the loopback of two network namespaces, by listening in each wherever something listens in the other. What
 * another mirror has brought outside is not passed on, so namespaces do not reach each other's servers.
 */
export class Mirror {
  /** The ports of the servers outside that the last scan has kept from the inside. */
  hiddenPorts: number[] = [];
  /** Counts the connections from the inside to servers outside. */
  outgoing = 0;
  private readonly sides: Record<Name, Watched>;
  private readonly enqueue = queue();
  private users = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    outside: Side,
    inside: Side,
    private readonly exclusions: Exclusions,
  ) {
    const watched = (side: Side): Watched => ({ side, standIns: new Map(), scannedAt: 0 });
    this.sides = { outside: watched(outside), inside: watched(inside) };
    mirrors.add(this);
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
      mirrors.delete(this);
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
    // Another mirror may open or close a stand-in while the table is read.
    const earlier = Mirror.standInsOutside();
    const found = (await loopbackListeners(from.side.procFolder)).filter(
      (each) => !from.standIns.has(keyOf(each)) && !this.exclusions.isIgnored(each, name),
    );
    from.scannedAt = performance.now();
    const hidden = name === 'outside' ? this.hide(found, new Set([...earlier, ...Mirror.standInsOutside()])) : [];
    const shown = found.filter((each) => !hidden.includes(each));
    const real = new Map(shown.map(({ host, port }) => [keyOf({ host, port }), { host, port }]));

    const closing = [...to.standIns].map(async ([key, standIn]) => {
      if (real.has(key)) return;
      await standIn.close();
      to.standIns.delete(key);
    });
    const opening = [...real].map(async ([key, address]) => {
      if (to.standIns.has(key)) return;
      // Where the port is taken, each side keeps its own server. The next scan tries again.
      await to.side
        .listen(address, (client) => {
          if (name === 'outside') this.outgoing++;
          relay(client, from.side.connect(address));
        })
        .then(
          (standIn) => to.standIns.set(key, standIn),
          () => undefined,
        );
    });
    await Promise.all([...closing, ...opening]);
  }

  private hide(found: Listening[], standIns: Set<string>): Listening[] {
    const servers = found.filter((each) => !standIns.has(keyOf(each)));
    const hidden = [...found.filter((each) => standIns.has(keyOf(each))), ...this.exclusions.hiddenAmong(servers)];
    this.hiddenPorts = [...new Set(hidden.map(({ port }) => port))];
    return hidden;
  }

  private static standInsOutside(): string[] {
    return [...mirrors].flatMap(({ sides }) => [...sides.outside.standIns.keys()]);
  }
}

function keyOf({ host, port }: Address): string {
  return `${host} ${port}`;
}
