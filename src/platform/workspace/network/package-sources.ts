import { once as nextEvent } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { basename } from 'node:path';
import { entriesFor, type KnownHost, ORIGIN } from '../../../core/hosts';
import { readSandboxSettings } from '../commands/sandbox-settings';
import { listFiles } from '../files/listing';
import { isLoopback } from '../http/loopback';
import { once } from '../queue';
import { within } from '../timeout';
import { machineOutside, PACKAGE_MANAGERS, type PackageManager, runOn, urlsIn } from './package-managers';
import { addressOf, dial, securedFor } from './upstream';

const PAGE_MS = 15_000;
const MAX_PAGE = 1 << 20;

interface Source {
  /** The name and port. */
  host: string;
  downloadHosts(): Promise<string[]>;
}

const byRoot = new Map<string, PackageSources>();

export function packageSourcesOf(root: string): PackageSources {
  const sources = byRoot.get(root) ?? new PackageSources(root);
  byRoot.set(root, sources);
  return sources;
}

/** Lists the hosts that the owner's settings allow, and the sources of the package managers that the project uses. */
export async function knownHosts(root: string): Promise<KnownHost[]> {
  const allowed = readSandboxSettings(root).allowHosts.map((host) => ({ host, origin: ORIGIN.setting }));
  const manifests = await listFiles(root, (name) => PACKAGE_MANAGERS.some(({ manifests }) => manifests.test(name)));
  return [...allowed, ...(await packageSourcesOf(root).usedBy(manifests))];
}

/** The hosts from which the owner's package managers install. Each manager is asked once, when it is first needed. */
export class PackageSources {
  private readonly managers: { manager: PackageManager; sources: () => Promise<Source[]> }[];
  private readonly reached = new Set<string>();
  /** The hosts that are known so far. */
  private readonly known = new Set<string>();

  constructor(root: string) {
    const machine = machineOutside(root);
    this.managers = PACKAGE_MANAGERS.map((manager) => ({
      manager,
      sources: once(async () => {
        const urls = [...new Set(await manager.ask(runOn(machine), machine))].filter((url) => !isLoopback(url));
        const sources = urls.map((url) => sourceAt(url, manager));
        for (const { host } of sources) this.known.add(host);
        return sources;
      }),
    }));
  }

  async usedBy(paths: string[]): Promise<KnownHost[]> {
    const names = [...new Set(paths.map((path) => basename(path)))];
    const used = this.managers.filter(({ manager }) => names.some((name) => manager.manifests.test(name)));
    const hosts = used.map(async ({ manager, sources }) =>
      [...new Set((await sources().catch(() => [])).map(({ host }) => host))].map((host) => ({
        host,
        origin: manager.name,
      })),
    );
    return (await Promise.all(hosts)).flat();
  }

  /** Notes that a command has used a host. Only then is an index asked where its downloads are. */
  noteReached(host: string): void {
    if (this.known.has(host)) this.reached.add(host);
  }

  /** Returns the ports at which a name is a source, or a place that a source keeps its downloads in. */
  async portsOf(name: string): Promise<number[]> {
    const ports = (): number[] => entriesFor([...this.known], name).flatMap(({ port }) => port ?? []);
    if (ports().length > 0) return ports();
    const searches = this.managers.map(async ({ sources }) => {
      for (const source of await sources()) {
        if (this.reached.has(source.host)) for (const host of await source.downloadHosts()) this.known.add(host);
      }
      if (ports().length === 0) throw new Error(`${name} is not among this manager's sources.`);
    });
    await Promise.any(searches).catch(() => undefined);
    return ports();
  }
}

function sourceAt(url: string, { downloads }: PackageManager): Source {
  const read = once(async () => {
    if (!downloads) return [];
    const page = await within(PAGE_MS, textAt(new URL(downloads.page, url.replace(/\/?$/, '/'))));
    if (page === undefined) throw new Error('The index did not answer.');
    return urlsIn(page, downloads.links).map(hostOf);
  });
  return { host: hostOf(url), downloadHosts: () => read().catch(() => []) };
}

function hostOf(url: string): string {
  const { host, port } = addressOf(new URL(url));
  return `${host}:${port}`;
}

async function textAt(url: URL): Promise<string> {
  const connection = securedFor(url, await dial(addressOf(url)));
  const auth = url.username ? decodeURIComponent(`${url.username}:${url.password}`) : undefined;
  const asking = request({ path: url.pathname, auth, headers: { host: url.host }, createConnection: () => connection });
  const [response] = (await nextEvent(asking.end(), 'response')) as [IncomingMessage];
  asking.on('error', () => undefined);
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) if ((text += String(chunk)).length > MAX_PAGE) break;
  connection.destroy();
  if ((response.statusCode ?? 0) >= 500) throw new Error(`The index answered with status ${response.statusCode}.`);
  return text;
}
