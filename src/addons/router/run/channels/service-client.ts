import { createHash } from 'node:crypto';
import { Agent, fetch, ProxyAgent } from 'undici';
import type { Environment } from '../../../../core/models/settings';
import { messageOf, UserError } from '../../../../lib/user-error';
import { proxyFor } from '../../../../platform/models/proxy';
import { type Service, SERVICES } from '../../schema/channel-settings';
import { Postponed } from '../channel';

const REQUEST_MS = 30_000;
/** The wait after a failure that names none. */
export const RETRY_SECONDS = 15;

/** How a channel reaches its service. */
export interface ServiceClient {
  /** The base of an API has no slash at its end. */
  url: string;
  fetch: typeof globalThis.fetch;
}

type Secrets<S extends Service> = Record<(typeof SERVICES)[S]['required'][number], string>;

export function secretsOf<S extends Service>(service: S, env: Environment): Secrets<S> {
  const names: readonly string[] = SERVICES[service].required;
  const values = Object.fromEntries(names.map((name) => [name, env[name]?.trim() ?? '']));
  const missing = names.filter((name) => !values[name]);
  if (missing.length > 0) {
    throw new UserError(`"${service}" is under triggers in .agent/config.yaml, so set ${missing.join(' and ')}.`);
  }
  // The HTTP client would put such a value into its error.
  const broken = names.find((name) => /\p{Cc}/u.test(values[name] ?? ''));
  if (broken) throw new UserError(`${broken} holds a line break or another control character. Set it again.`);
  return values as Secrets<S>;
}

/** Its requests end with `closed`, and after 30 s. A redirect to another origin drops the token, as fetch's always do. */
export function openServiceClient(
  service: Service,
  env: Environment,
  base: string,
  closed: AbortSignal,
): ServiceClient {
  const variable = SERVICES[service].endpoint;
  const given = env[variable]?.trim() || base;
  const url = base ? given.replace(/\/+$/, '') : given;
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  const isLocal = parsed?.protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(parsed.hostname);
  if (!parsed || parsed.username || parsed.password || (parsed.protocol !== 'https:' && !isLocal)) {
    throw new UserError(`${variable} must be an https address with no password in it, or an http one on this machine.`);
  }
  const proxy = proxyFor(parsed, env);
  const dispatcher = proxy ? new ProxyAgent(proxy) : new Agent();
  closed.addEventListener('abort', () => void dispatcher.destroy());
  const send: typeof fetch = (input, init) => {
    // Node 20 can collect an `AbortSignal.timeout` that only `any` refers to.
    const late = new AbortController();
    setTimeout(() => late.abort(new Error('It did not answer in time.')), REQUEST_MS).unref();
    const signal = AbortSignal.any([late.signal, ...(init?.signal ? [init.signal] : [])]);
    return fetch(input, { ...init, dispatcher, signal });
  };
  return { url, fetch: send };
}

export function unreachable(service: string, error: unknown): Postponed {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  return new Postponed(`Cannot reach ${service}: ${messageOf(cause)}`, RETRY_SECONDS);
}

/** The seconds that a header asks to wait. */
export function secondsIn(header: string | number | null | undefined): number | undefined {
  const seconds = Number(header ?? NaN);
  return seconds >= 0 ? Math.min(seconds, 3600) : undefined;
}

/** Names a reply on the wire, in characters that every service takes. */
export function markOf(id: string): string {
  return `longhaul-${createHash('sha256').update(id).digest('hex').slice(0, 32)}`;
}
