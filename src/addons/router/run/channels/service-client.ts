import { createHash } from 'node:crypto';
import { Agent, fetch, ProxyAgent } from 'undici';
import type { Environment } from '../../../../core/models/settings';
import { messageOf, UserError } from '../../../../lib/user-error';
import { proxyFor } from '../../../../platform/models/proxy';
import { isLoopback } from '../../../../platform/workspace/http/loopback';
import { type Service, SERVICES } from '../../schema/channel-settings';
import { RetryLaterError } from '../channel';

const REQUEST_MS = 30_000;
/** The wait before a retry when the service does not specify one. */
export const RETRY_SECONDS = 15;

/** The URL and the `fetch` with which a channel reaches its service. */
export interface ServiceClient {
  /** An API's base URL has no trailing slash. */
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
  // The HTTP client would reject a secret with a control character, and quote the secret in its error.
  const broken = names.find((name) => /\p{Cc}/u.test(values[name] ?? ''));
  if (broken) throw new UserError(`${broken} holds a line break or another control character. Set it again.`);
  return values as Secrets<S>;
}

/** Requests abort when `closed` does, or after 30 s. As always with fetch, a cross-origin redirect drops the token. */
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
  if (!parsed || parsed.username || parsed.password || (parsed.protocol !== 'https:' && !isLoopback(url))) {
    throw new UserError(`${variable} must be an https address with no password in it, or an http one on this machine.`);
  }
  const proxy = proxyFor(parsed, env);
  const dispatcher = proxy ? new ProxyAgent(proxy) : new Agent();
  closed.addEventListener('abort', () => void dispatcher.destroy());
  const send: typeof fetch = (input, init) => {
    // `AbortSignal.timeout` is avoided: Node 20 can garbage-collect one that only `AbortSignal.any` refers to.
    const late = new AbortController();
    setTimeout(() => late.abort(new Error('It did not answer in time.')), REQUEST_MS).unref();
    const signal = AbortSignal.any([late.signal, ...(init?.signal ? [init.signal] : [])]);
    return fetch(input, { ...init, dispatcher, signal });
  };
  return { url, fetch: send };
}

export function unreachable(service: string, error: unknown): RetryLaterError {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  return new RetryLaterError(`Cannot reach ${service}: ${messageOf(cause)}`, RETRY_SECONDS);
}

/** Parses a header that asks for a wait, in seconds, and caps it at an hour. */
export function secondsIn(header: string | number | null | undefined): number | undefined {
  const seconds = Number(header ?? NaN);
  return seconds >= 0 ? Math.min(seconds, 3600) : undefined;
}

/** Returns a stable marker for a reply, using only characters that every service accepts. */
export function replyMarker(id: string): string {
  return `longhaul-${createHash('sha256').update(id).digest('hex').slice(0, 32)}`;
}
