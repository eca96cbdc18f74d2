import { readFile } from 'node:fs/promises';
import { endianness } from 'node:os';
import { textOrEmpty } from '../files/attempt';
import type { Address } from './sockets';

const LISTENING = /^ *\d+: ([\dA-F]+):([\dA-F]{4}) \S+ 0A (?:(?:\S+ +){5}(\d+))?/gm;

export interface Listening extends Address {
  /** Identifies the socket among the open files of a process. */
  inode: number;
}

/** Lists the loopback addresses at which something in a Linux network namespace accepts TCP connections. */
export async function loopbackListeners(procFolder: string): Promise<Listening[]> {
  // An emulated kernel may report no sockets at all, whatever is open.
  const isCounted = /^sockets: used [1-9]/.test(textOrEmpty(`${procFolder}/sockstat`));
  const tables = ['', '6'].map(async (family) =>
    isCounted && socketsInUse(procFolder, family) === 0
      ? ''
      : readFile(`${procFolder}/tcp${family}`, 'latin1').catch(() => ''),
  );
  return listenersIn((await Promise.all(tables)).join(''));
}

/**
 * Returns a number that changes when a listener comes or goes, unless one replaces another. It takes a fraction of the
 * time of `loopbackListeners`, for which the kernel walks its whole table of connections.
 */
export function listenerCount(procFolder: string): number {
  const connected = counterOf(procFolder, 'Tcp', 'CurrEstab');
  return (socketsInUse(procFolder, '') ?? 0) + (socketsInUse(procFolder, '6') ?? 0) - connected;
}

/** Counts the connections that failed because the namespace has no route to their address. */
export function unroutedCount(procFolder: string): number {
  const [, ipv6 = 0] = /^Ip6OutNoRoutes\s+(\d+)/m.exec(textOrEmpty(`${procFolder}/snmp6`)) ?? [];
  return counterOf(procFolder, 'Ip', 'OutNoRoutes') + Number(ipv6);
}

/** Reads the format of /proc/net/tcp and tcp6. A listener on every address counts as one on each loopback address. */
export function listenersIn(table: string): Listening[] {
  return [...table.matchAll(LISTENING)].flatMap(([, address = '', port = '', inode = 0]) =>
    loopbackHosts(address).map((host) => ({ host, port: parseInt(port, 16), inode: Number(inode) })),
  );
}

function loopbackHosts(hex: string): string[] {
  const words = Buffer.from(hex, 'hex');
  const bytes = endianness() === 'LE' ? words.swap32() : words;
  const text = bytes.toString('hex');
  if (/^0{32}$/.test(text)) return ['127.0.0.1', '::1'];
  if (/^0{31}1$/.test(text)) return ['::1'];
  if (/^(0{20}ffff)?0{8}$/.test(text)) return ['127.0.0.1'];
  return /^(0{20}ffff)?7f.{6}$/.test(text) ? [bytes.subarray(-4).join('.')] : [];
}

function counterOf(procFolder: string, protocol: string, name: string): number {
  const rows = textOrEmpty(`${procFolder}/snmp`).split('\n');
  const [names = [], values = []] = rows.filter((row) => row.startsWith(`${protocol}:`)).map((row) => row.split(' '));
  return Number(values[names.indexOf(name)] ?? 0);
}

function socketsInUse(procFolder: string, family: string): number | undefined {
  const count = /^TCP6?: inuse (\d+)/m.exec(textOrEmpty(`${procFolder}/sockstat${family}`))?.[1];
  return count === undefined ? undefined : Number(count);
}
