import { BlockList, isIPv4 } from 'node:net';
import type { Environment } from '../../core/models/settings';

/** Returns the proxy for a URL, according to HTTPS_PROXY, HTTP_PROXY and NO_PROXY. A loopback address never has one. */
export function proxyFor(url: URL, environment: Environment): string | undefined {
  const read = (name: string): string | undefined =>
    environment[name]?.trim() || environment[name.toUpperCase()]?.trim() || undefined;
  const isSecure = url.protocol === 'https:';
  const proxy = (isSecure ? read('https_proxy') : undefined) ?? read('http_proxy');
  if (!proxy || isLoopbackName(url.hostname)) return undefined;
  const port = url.port || (isSecure ? '443' : '80');
  const exceptions =
    read('no_proxy')
      ?.toLowerCase()
      .split(/[\s,]+/) ?? [];
  if (exceptions.some((entry) => entry && covers(entry, url.hostname, port))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

/** Takes a name as the URL parser spells it. */
export function isLoopbackName(name: string): boolean {
  return /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::(1?|ffff:(7f\w\w:\w+|0:0))\])$/.test(name);
}

function covers(entry: string, host: string, port: string): boolean {
  if (entry === '*' || `[${entry}]` === host) return true;
  const [, network = '', bits] = /^([\d.]+)\/(3[0-2]|[12]?\d)$/.exec(entry) ?? [];
  if (isIPv4(network) && isIPv4(host)) {
    const range = new BlockList();
    range.addSubnet(network, Number(bits));
    return range.check(host);
  }
  const domain = entry.replace(/^\*?\./, '');
  return [host, `${host}:${port}`].some((name) => name === domain || name.endsWith(`.${domain}`));
}
