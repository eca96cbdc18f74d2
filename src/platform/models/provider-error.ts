import type { IncomingHttpHeaders } from 'node:http';
import { isObject, type JsonObject, parseJson } from '../../lib/parse-json';

/** A provider's error response, parsed. */
export interface ProviderError {
  /** The HTTP status. An error inside a stream has one only if its body implies it. */
  status?: number;
  /** The provider's own code, if any. */
  code: string;
  /** The human-readable part of the error. */
  message: string;
  /** The whole response, in which to search for known error texts. */
  text: string;
  isPage: boolean;
  retryAfterSeconds?: number;
}

const LONGEST_ERROR = 65_536;

/** Fields in which servers echo the conversation. They are dropped so that its words are not mistaken for the error. */
const ECHOED_FIELDS = new Set(['input', 'failed_generation']);

export function readProviderError(body: string, status?: number, headers: IncomingHttpHeaders = {}): ProviderError {
  const parsed = parseJson(body);
  const error = errorIn(parsed);
  const whole = error
    ? JSON.stringify(parsed, (key, value: unknown) => (ECHOED_FIELDS.has(key) ? undefined : value))
    : body;
  const text = whole.slice(0, LONGEST_ERROR);
  const code = typeof error?.code === 'string' || typeof error?.code === 'number' ? String(error.code) : '';
  const isPage = /^\s*<(!doctype|html|head|body|\?xml|!--)/i.test(text);
  const meant = status ?? impliedStatus(code, error?.type, text);
  return {
    status: meant,
    code,
    message: isPage ? (/<title>([^<]*)/i.exec(text)?.[1] ?? '') : (error && messageIn(error)) || text,
    text,
    isPage,
    retryAfterSeconds: retryAfter(headers, text, meant),
  };
}

/** Gemini wraps the error in an array, Ollama makes it a string, and some servers have no `error` key. */
function errorIn(body: unknown): JsonObject | undefined {
  if (Array.isArray(body)) return errorIn(body[0]);
  if (!isObject(body)) return undefined;
  return isObject(body.error) ? body.error : body;
}

function messageIn({ message, error, detail, metadata }: JsonObject): string {
  const upstream = isObject(metadata) ? metadata.raw : undefined;
  return [error, message, detail, upstream].filter((part) => typeof part === 'string').join(': ');
}

function impliedStatus(code: string, type: unknown, text: string): number | undefined {
  if (/^[45]\d\d$/.test(code)) return Number(code);
  if (/usage_limit_reached|rate_limit_(error|exceeded)|"resets_(at|in_seconds)"/.test(text)) return 429;
  if (code === 'invalid_api_key' || type === 'authentication_error') return 401;
  return type === 'invalid_request_error' ? 400 : undefined;
}

function retryAfter(headers: IncomingHttpHeaders, text: string, status: number | undefined): number | undefined {
  const header = String(headers['retry-after']);
  // The server's own date is used as "now", because its clock may differ from ours.
  const now = Date.parse(headers.date ?? '') || Date.now();
  const hints = [
    Number(headers['retry-after-ms']) / 1000,
    Number(header),
    (Date.parse(header) - now) / 1000,
    Number(/"retryDelay":"([\d.]+)s"/.exec(text)?.[1]),
    ...(status === 429 ? resetHints(headers, text, now) : []),
  ];
  return hints.find((seconds) => Number.isFinite(seconds) && seconds >= 0);
}

/** Returns the hints of when a rate limit resets. Use them only after a 429, since every response has such headers. */
function resetHints(headers: IncomingHttpHeaders, text: string, now: number): number[] {
  const spent = ['requests', 'tokens'].filter((kind) => headers[`x-ratelimit-remaining-${kind}`] === '0');
  return [
    Number(fieldIn(text, 'resets_in_seconds')),
    secondsUntil(fieldIn(text, 'resets_at'), now),
    secondsIn(/try again in ([\d.hms]+)/i.exec(text)?.[1]),
    ...spent.map((kind) => secondsIn(String(headers[`x-ratelimit-reset-${kind}`]))),
    secondsUntil(String(headers['x-ratelimit-reset']), now),
  ];
}

/** Finds a field's value at any depth, even in JSON that a gateway has escaped inside its own message. */
function fieldIn(text: string, name: string): string | undefined {
  return new RegExp(String.raw`"${name}\\*":\s*(?:\\*")?(\d[\w.:+-]*)`).exec(text)?.[1];
}

/** `reset` is a date, a Unix time in seconds or milliseconds, or a number of seconds from now. */
function secondsUntil(reset: string | undefined, now: number): number {
  const number = Number(reset);
  if (Number.isNaN(number)) return (Date.parse(reset ?? '') - now) / 1000;
  return number > 1e12 ? (number - now) / 1000 : number > 1e9 ? number - now / 1000 : number;
}

/** Parses a duration such as "1h2m3.5s" or "20ms". Returns NaN for anything else. */
function secondsIn(duration = ''): number {
  const units: Record<string, number> = { h: 3600, m: 60, s: 1, ms: 0.001 };
  const parts = [...duration.matchAll(/([\d.]+)(ms|h|m|s)/g)];
  return parts.length > 0
    ? parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (units[unit] ?? 0), 0)
    : NaN;
}
