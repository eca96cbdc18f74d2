import type { Socket as DatagramSocket } from 'node:dgram';
import type { Socket } from 'node:net';
import { hostname } from 'node:os';
import { splitHost } from '../../../core/hosts';
import { isLoopbackName } from '../../models/proxy';
import { mountedFile } from '../commands/mounted-file';
import { realOf } from '../files/attempt';
import type { Repository } from '../repository';
import { serveNames } from './dns';
import type { HostFilter } from './host-filter';
import type { Listening } from './listeners';
import { Mirror } from './mirror';
import { Namespace } from './namespace';
import { startProxy } from './proxy';
import { needsProxy, proxyVariables } from './proxy-variables';
import { type Listener, relay, type Side, THIS_MACHINE } from './sockets';
import { socketsOfWorkTrees } from './tree-servers';
import { dial } from './upstream';
import { portsThatLeadOut } from './ways-out';

/** Each running command has a number. It gets the addresses 127.(FIRST_BLOCK + number / 256).(number % 256).x. */
const FIRST_BLOCK = 128;
const OWN_ADDRESS = /^127\.1(2[89]|3\d)\./;
const MAX_NAMES = 250;

/** What a command needs in order to run in a `PrivateNetwork`. */
export interface Membership {
  /** The command prefix that joins the network. */
  join: string[];
  /** Arguments for bubblewrap. */
  mounts: string[];
  env: NodeJS.ProcessEnv;
  /** Resolves once the machine's servers can be reached. */
  ready: Promise<void>;
  leave(): Promise<void>;
}

/** The sockets at one command's addresses. They stay for the next command, since making one may start a process. */
interface Slot {
  resolver: Promise<DatagramSocket>;
  proxy?: Promise<Listener>;
  /** These belong to the command that has the slot. */
  names?: RelayedNames;
  accept?: (client: Socket) => void;
}

/**
 * The network of sandboxed commands on Linux: a namespace whose loopback mirrors the machine's. Each command has a DNS
 * server of its own there, which resolves an allowed name to a loopback address that is relayed to the real host.
 */
export class PrivateNetwork {
  readonly mirror: Mirror;
  private readonly slots: Slot[] = [];
  /** Whether each of the machine's listening sockets belongs to a work tree, by its inode. */
  private isOfWorkTree = new Map<number, boolean>();
  /** The loopback ports that the owner has allowed by number. */
  private allowedPorts: number[] = [];
  private repository?: Repository;

  constructor(readonly namespace: Namespace) {
    this.mirror = new Mirror(THIS_MACHINE, namespace, {
      isIgnored: ({ host, port }, from) =>
        OWN_ADDRESS.test(host) || (from === 'outside' && portsThatLeadOut().includes(port)),
      hiddenAmong: (servers) => this.treeServersAmong(servers),
    });
  }

  static async open(): Promise<PrivateNetwork> {
    return new PrivateNetwork(await Namespace.open());
  }

  /**
   * With a `repository`, the network is a checkout's, and lacks the servers that run the files of a work tree. That
   * holds from the mirror's next scan, for which each command waits.
   */
  serve(repository: Repository | undefined): void {
    if (repository?.root !== this.repository?.root) this.isOfWorkTree.clear();
    this.repository = repository;
  }

  /** Takes from a command's filter the servers of work trees that it may reach all the same. */
  allow({ allowed }: HostFilter): void {
    this.allowedPorts = allowed.map(splitHost).flatMap(({ name, port }) => (isLoopbackName(name) && port) || []);
  }

  async join(filter: HostFilter): Promise<Membership> {
    const { namespace, slots } = this;
    const free = slots.findIndex(({ names }) => !names);
    const number = free < 0 ? slots.length : free;
    const block = `127.${FIRST_BLOCK + (number >> 8)}.${number & 255}`;
    const host = `${block}.1`;
    const slot = (slots[number] ??= { resolver: this.startResolver(number, host) });
    const names = (slot.names = new RelayedNames(namespace, filter, block));
    const mounts = resolverMounts(host);
    const hasProxy = mounts.length === 0 || filter.rule.isLearning || needsProxy(filter.allowed);
    await slot.resolver;
    const proxy = hasProxy ? await startProxy(this.proxySideOf(slot), host, filter.admits) : undefined;
    this.allow(filter);
    const release = this.mirror.use();
    return {
      join: namespace.prefix,
      mounts,
      env: proxy ? proxyVariables({ host, port: proxy.port }) : {},
      ready: this.mirror.update('outside'),
      async leave() {
        await Promise.all([names.close(), proxy?.close(), release()]);
        slot.names = undefined;
      },
    };
  }

  close(): void {
    for (const socket of this.slots.splice(0).flatMap(({ resolver, proxy }) => [resolver, proxy]))
      socket?.then((each): unknown => each.close()).catch(() => undefined);
    this.mirror.close();
    this.namespace.close();
  }

  private treeServersAmong(servers: Listening[]): Listening[] {
    if (!this.repository) return [];
    if (servers.some(({ inode }) => !this.isOfWorkTree.has(inode))) {
      const sockets = socketsOfWorkTrees(this.repository);
      this.isOfWorkTree = new Map(servers.map(({ inode }) => [inode, sockets.has(inode)]));
    }
    return servers.filter(({ inode, port }) => this.isOfWorkTree.get(inode) && !this.allowedPorts.includes(port));
  }

  /** Lends the slot's port to one command's proxy. Between commands, the port drops each connection. */
  private proxySideOf(slot: Slot): Pick<Side, 'listen'> {
    return {
      listen: async (address, onConnection) => {
        slot.proxy ??= this.namespace.listen(address, (client) =>
          slot.accept ? slot.accept(client) : client.destroy(),
        );
        const { port } = await slot.proxy;
        slot.accept = onConnection;
        return { port, close: () => Promise.resolve((slot.accept = undefined)) };
      },
    };
  }

  private async startResolver(number: number, host: string): Promise<DatagramSocket> {
    const socket = await this.namespace.bindDatagrams({ host, port: 53 });
    serveNames(socket, async (name) => this.slots[number]?.names?.addressOf(name));
    return socket;
  }
}

/** The names that one command has looked up, each with the address at which it is relayed. */
class RelayedNames {
  private readonly addresses = new Map<string, Promise<string>>();
  private readonly listeners: Listener[] = [];
  private isClosed = false;

  constructor(
    private readonly namespace: Namespace,
    private readonly filter: HostFilter,
    private readonly block: string,
  ) {}

  async addressOf(name: string): Promise<string | undefined> {
    if (isLoopbackName(name) || name === hostname().toLowerCase()) return '127.0.0.1';
    // Reverse look-ups name no host that could be allowed.
    const ports = name.endsWith('.arpa') ? [] : await this.filter.portsOf(name);
    if (ports.length === 0 || this.isClosed) return undefined;
    if (!this.addresses.has(name) && this.addresses.size < MAX_NAMES)
      this.addresses.set(name, this.relayAt(`${this.block}.${this.addresses.size + 2}`, name, ports));
    return this.addresses.get(name);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.addresses.values());
    await Promise.all(this.listeners.map((listener) => listener.close()));
  }

  private async relayAt(host: string, name: string, ports: number[]): Promise<string> {
    const reach = async (port: number): ReturnType<typeof dial> => {
      if (!(await this.filter.admits({ host: name, port }))) throw new Error(`${name} is not allowed.`);
      return dial({ host: name, port });
    };
    const listening = ports.map(async (port) => {
      this.listeners.push(await this.namespace.listen({ host, port }, (client) => relay(client, reach(port))));
    });
    await Promise.allSettled(listening);
    return host;
  }
}

/** Returns the mount that makes this address the command's DNS server, or none if the machine has no place for it. */
function resolverMounts(server: string): string[] {
  const target = realOf('/etc/resolv.conf');
  // The first look-up may wait while the owner's package managers are asked for their sources.
  const file = mountedFile(`nameserver ${server}\noptions timeout:30 attempts:1\n`);
  return file && target ? ['--ro-bind', file, target] : [];
}
