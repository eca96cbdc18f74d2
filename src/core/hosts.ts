import * as z from 'zod';
import { UserError } from '../lib/user-error';

/** As an allowed host, this leaves the network open. */
export const ANY_HOST = '*';
/** As an allowed host, this lets commands use the sockets of container engines, which can reach anything. */
export const CONTAINERS = 'docker';

const NAME = /^(\*\.)?([a-z\d_-]{1,63}\.)*[a-z\d_-]{1,63}$|^\[[\da-f:]+\]$/;

/** A host that commands may reach, and why. `origin` is a package manager's name, or one of those below. */
export const KnownHost = z.object({ host: z.string(), origin: z.string() });
export type KnownHost = z.infer<typeof KnownHost>;

export const ORIGIN = {
  /** The owner's `sandbox.yaml`. */
  setting: 'setting',
  /** The owner's own install command reached it in the rehearsal. */
  install: 'install',
  /** An install command that a model may have written was refused it. Only a person's approval of the plan allows it. */
  unapproved: 'unapproved',
  /** The owner's answer to a question. */
  answer: 'answer',
};

/** Returns `NAME`, `*.NAME` or an address, with an optional `:PORT`, in its one spelling. A URL gives its host. */
export function readHost(written: string): string {
  const host = canonicalHost(written);
  if (host !== undefined) return host;
  throw new UserError(notAHost(written));
}

export function notAHost(written: string): string {
  return `${JSON.stringify(written.slice(0, 100))} is not a host. Write it as example.com, *.example.com or example.com:8080.`;
}

export function canonicalHost(written: string): string | undefined {
  const text = written.trim();
  if (text === ANY_HOST) return text;
  const authority = /^[a-z][a-z\d+]*:\/\/(?:[^/]*@)?([^/?#]*)/i.exec(text)?.[1] ?? text.replace(/\/$/, '');
  const bracketed = /^[\da-f]*(:[\da-f]*){2,}$/i.test(authority) ? `[${authority}]` : authority;
  const [, wildcard = '', name = '', port] = /^(\*\.)?([^\s/@?#\\]+?)\.?(?::(\d{1,5}))?$/.exec(bracketed) ?? [];
  if (!URL.canParse(`http://${name}:1`) || (port && (Number(port) < 1 || Number(port) > 65535))) return undefined;
  const host = wildcard + new URL(`http://${name}:1`).hostname;
  return NAME.test(host) && host.length < 256 ? `${host}${port ? `:${Number(port)}` : ''}` : undefined;
}

export function splitHost(host: string): { name: string; port?: number } {
  const [, name = host, port] = /^(.+):(\d+)$/.exec(host) ?? [];
  return { name, port: port === undefined ? undefined : Number(port) };
}

/** Returns the entries of `allowed` that cover this name. */
export function entriesFor(allowed: string[], name: string): { name: string; port?: number }[] {
  return allowed
    .map(splitHost)
    .filter((entry) => entry.name === name || (entry.name.startsWith('*') && name.endsWith(entry.name.slice(1))));
}

/** Whether `allowed` covers a host. An entry with no port covers all of the name's ports. */
export function allowsHost(allowed: string[], host: string): boolean {
  const { name, port } = splitHost(host);
  return entriesFor(allowed, name).some((entry) => entry.port === undefined || entry.port === port);
}

/** Whether a cloud machine may serve its credentials at this host. No plan opens one by itself. */
export function isMetadataHost(host: string): boolean {
  return /^(169\.254\.|\[(fe[89ab]|::ffff:a9fe:|fd00:ec2:))|^metadata(\.google\.internal)?$/.test(splitHost(host).name);
}

export const HOW_TO_ALLOW =
  'The owner can allow a host with allowHosts in sandbox.yaml, or --allow-host in a terminal.';

/** The sentence that names refused hosts in a command's output. */
export function describeRefused(hosts: string[]): string {
  return `The sandbox refused connections to ${hosts.join(', ')}. ${HOW_TO_ALLOW}`;
}
