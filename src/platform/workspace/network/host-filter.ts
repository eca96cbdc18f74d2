import { allowsHost, ANY_HOST, canonicalHost, entriesFor, isMetadataHost } from '../../../core/hosts';
import { isLoopbackName } from '../../models/proxy';
import { readSandboxSettings } from '../commands/sandbox-settings';
import type { Repository } from '../repository';
import { type PackageSources, packageSourcesOf } from './package-sources';
import type { Address } from './sockets';
import { portsThatLeadOut } from './ways-out';

/** SSH, HTTP and HTTPS: the ports at which an allowed name can be reached with no proxy, unless it names another. */
const USUAL_PORTS = [22, 80, 443];
const MAX_NOTED = 20;

/** What one command, or one browser, may reach besides loopback, package sources and the hosts in `sandbox.yaml`. */
export interface NetworkRule {
  /** The owner's repository. */
  root: string;
  hosts?: string[];
  /** Lets it reach any host, so that the hosts that it needs can be listed. */
  isLearning?: boolean;
  /** Allows no package source that `hosts` does not name. */
  skipsSources?: boolean;
  /** On Linux, this is called by the command's end if it may have connected to anything outside its own network. */
  onConnection?(): void;
  /** The checkout that the command runs in. On Linux, it then reaches no server that runs other files of the repository. */
  checkout?: { repository: Repository; folder: string };
}

/** Applies a `NetworkRule`, and notes the hosts that were reached and refused. */
export class HostFilter {
  readonly allowed: string[];
  readonly reached = new Set<string>();
  readonly refused = new Set<string>();
  private readonly sources?: PackageSources;

  constructor(readonly rule: NetworkRule) {
    this.allowed = [...(rule.hosts ?? []), ...readSandboxSettings(rule.root).allowHosts];
    this.sources = rule.skipsSources ? undefined : packageSourcesOf(rule.root);
  }

  get isOpen(): boolean {
    return this.allowed.includes(ANY_HOST);
  }

  /** Whether the owner has allowed a host that was refused before. One with no port may be allowed at any. */
  mayReach(host: string): boolean {
    return this.isOpen || allowsHost(this.allowed, host) || entriesFor(this.allowed, host).length > 0;
  }

  readonly admits = async (target: Address): Promise<boolean> => {
    const { port } = target;
    const name = target.host.replace(/\.$/, '');
    if (isLoopbackName(name)) {
      this.rule.onConnection?.();
      return !portsThatLeadOut().includes(port);
    }
    const host = `${name}:${port}`;
    const isAllowed =
      this.isOpen ||
      allowsHost(this.allowed, host) ||
      this.learns(name) ||
      (await this.sourcePorts(name)).includes(port);
    if (isAllowed) this.rule.onConnection?.();
    if (isAllowed) this.sources?.noteReached(host);
    note(isAllowed ? this.reached : this.refused, isAllowed || !USUAL_PORTS.includes(port) ? host : name);
    return isAllowed;
  };

  /** Returns the ports to offer for a name that a command looks up. With none, the name counts as refused. */
  async portsOf(name: string): Promise<number[]> {
    const named = entriesFor(this.allowed, name).flatMap(({ port }) => port ?? USUAL_PORTS);
    const ports = [...named, ...(this.learns(name) ? USUAL_PORTS : [])];
    if (ports.length === 0) ports.push(...(await this.sourcePorts(name)));
    if (ports.length === 0) note(this.refused, name);
    return [...new Set(ports)];
  }

  private async sourcePorts(name: string): Promise<number[]> {
    // The package managers can take seconds to answer. A command that gives up first must still be told the name.
    const isNew = !this.refused.has(name);
    note(this.refused, name);
    const ports = (await this.sources?.portsOf(name)) ?? [];
    if (isNew) this.refused.delete(name);
    return ports;
  }

  private learns(name: string): boolean {
    // A host that could not be listed is not let through.
    const hasRoom = this.reached.size < MAX_NOTED || entriesFor([...this.reached], name).length > 0;
    return this.rule.isLearning === true && hasRoom && !isMetadataHost(name) && isPlain(name);
  }
}

function note(hosts: Set<string>, host: string): void {
  if (hosts.size < MAX_NOTED && isPlain(host)) hosts.add(host);
}

/** A command chooses the names that it looks up, and they end up in plans and questions. */
function isPlain(host: string): boolean {
  return canonicalHost(host) === host && !host.includes('*');
}
