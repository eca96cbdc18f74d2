import { canonicalHost, CONTAINERS, entriesFor } from '../../../core/hosts';
import { isLoopbackName } from '../../models/proxy';
import { networkLines } from '../commands/seatbelt';
import type { HostsTried } from '../workspace';
import { HostFilter, type NetworkRule } from './host-filter';
import { unroutedCount } from './listeners';
import { exposeServers, leaseNetwork } from './network-pool';
import { startProxy } from './proxy';
import { proxyVariables, toolSettings } from './proxy-variables';
import { THIS_MACHINE } from './sockets';
import { describeTreeServer } from './tree-servers';
import { portsThatLeadOut, socketsThatLeadOut } from './ways-out';

interface Sandboxed {
  /** The sandbox's command prefix, from `prefixFor`. */
  prefix: string[];
  env: NodeJS.ProcessEnv;
}

/** How to launch a command so that it reaches only what its rule allows. Call `release` once it has ended. */
export interface ClosedNetwork extends Sandboxed {
  /** Returns the hosts that it has tried so far. A refused address is known only if `text`, its command and output, has it. */
  hosts(text: string): HostsTried;
  /** Explains each port in `text` at which a server was hidden from it. */
  notes?(text: string): string[];
  /** If this is set, the command must not begin until it resolves. The sandbox can be set up meanwhile. */
  ready?: Promise<void>;
  release(): Promise<void>;
}

const ADDRESSES = /(?<![\w.])(\d{1,3}\.){3}\d{1,3}(?![\w.]*\w)|\[[\da-f]*(:[\da-f]*){2,7}\]/g;
const MAX_ADDRESSES = 3;

export async function closeNetwork(rule: NetworkRule, { prefix, env }: Sandboxed): Promise<ClosedNetwork> {
  const filter = new HostFilter(rule);
  if (filter.isOpen) return { prefix, env, hosts: () => ({}), release: () => Promise.resolve() };
  const sockets = socketsThatLeadOut(filter.allowed.includes(CONTAINERS));
  return (process.platform === 'darwin' ? withSeatbelt : withNamespace)(filter, sockets, { prefix, env });
}

/** Returns the ports of this machine whose servers are hidden from commands with this rule. */
export async function hiddenPorts(rule: NetworkRule): Promise<number[]> {
  const filter = new HostFilter(rule);
  if (filter.isOpen || process.platform !== 'linux') return [];
  const { network, release } = await leaseNetwork({ ...rule, isLearning: false });
  network.allow(filter);
  await exposeServers();
  return network.mirror
    .update('outside')
    .then(() => network.mirror.hiddenPorts)
    .finally(release);
}

async function withNamespace(filter: HostFilter, sockets: string[], command: Sandboxed): Promise<ClosedNetwork> {
  const { network, release } = await leaseNetwork(filter.rule);
  const { procFolder } = network.namespace;
  const unrouted = unroutedCount(procFolder);
  const { outgoing } = network.mirror;
  const member = await network.join(filter).catch((error: unknown) => {
    release();
    throw error;
  });
  /** What was hidden when the command ended. The network may serve another tree after that. */
  let hiddenAtEnd: number[] | undefined;
  const mounts = [...member.mounts, ...sockets.flatMap((path) => ['--ro-bind', '/dev/null', path])];
  // Mounts go after all others, but before hidden folders become read-only.
  const at = command.prefix.findIndex((argument) => argument === '--remount-ro' || argument === '--chdir');
  return {
    prefix: [...member.join, ...command.prefix.slice(0, at), ...mounts, ...command.prefix.slice(at)],
    env: { ...command.env, ...member.env },
    ready: member.ready,
    hosts(text) {
      const addresses = text.match(ADDRESSES) ?? [];
      const hasFailed = addresses.length > 0 && unroutedCount(procFolder) > unrouted;
      return triedOf(filter, hasFailed ? addresses : []);
    },
    notes: (text) =>
      filter.rule.checkout
        ? (hiddenAtEnd ?? network.mirror.hiddenPorts)
            .filter((port) => new RegExp(`\\b${port}\\b`).test(text))
            .map(describeTreeServer)
        : [],
    release() {
      hiddenAtEnd = network.mirror.hiddenPorts;
      if (network.mirror.outgoing > outgoing) filter.rule.onConnection?.();
      return member.leave().finally(release);
    },
  };
}

async function withSeatbelt(filter: HostFilter, sockets: string[], { prefix, env }: Sandboxed): Promise<ClosedNetwork> {
  const proxy = await startProxy(THIS_MACHINE, '127.0.0.1', filter.admits);
  const address = { host: '127.0.0.1', port: proxy.port };
  const lines = networkLines(portsThatLeadOut(), sockets);
  return {
    prefix: prefix.map((argument, at) =>
      at === prefix.indexOf('-p') + 1 ? [argument, ...lines].join('\n') : argument,
    ),
    env: { ...env, ...proxyVariables(address), ...toolSettings(address, env) },
    hosts: () => triedOf(filter, []),
    release: () => proxy.close(),
  };
}

function triedOf({ rule, allowed, reached, refused }: HostFilter, addresses: string[]): HostsTried {
  const isClosed = (name: string): boolean =>
    canonicalHost(name) === name && !isLoopbackName(name) && entriesFor([...allowed, ...refused], name).length === 0;
  const all = [...refused, ...[...new Set(addresses)].filter(isClosed).slice(0, MAX_ADDRESSES)];
  return { ...(all.length > 0 && { refused: all }), ...(rule.isLearning && { reached: [...reached] }) };
}
