import { setTimeout as sleep } from 'node:timers/promises';
import { request } from '@octokit/request';
import * as z from 'zod';
import { oneLine } from '../../../../../lib/text';
import { messageOf, UserError } from '../../../../../lib/user-error';
import { queue } from '../../../../../platform/workspace/queue';
import { RetryLaterError } from '../../channel';
import { RETRY_SECONDS, secondsIn, type ServiceClient, unreachable } from '../service-client';

const BETWEEN_WRITES_MS = 1000;
const MAX_PAGES = 30;

type Headers = Record<string, string | number | undefined>;

export interface Answer {
  status: number;
  headers: Headers;
  data: unknown;
}

interface Options {
  body?: object;
  etag?: string;
  /** Returns the body as a stream. */
  raw?: boolean;
  signal?: AbortSignal;
}

/**
 * A client of GitHub's REST API that sends one request at a time, as GitHub asks. Calls fail with a RetryLaterError or
 * a UserError.
 */
export class GitHubApi {
  private readonly inOrder = queue();
  private limitedUntil = 0;
  private limitsInARow = 0;
  private wroteAt = -Infinity;

  constructor(
    private readonly client: ServiceClient,
    private readonly token: string,
  ) {}

  call(method: 'GET' | 'POST' | 'PATCH', path: string, options: Options = {}): Promise<Answer> {
    return this.inOrder(() => this.send(method, path, options));
  }

  async get<T>(path: string, schema: z.ZodType<T>, signal?: AbortSignal): Promise<T> {
    return schema.parse((await this.call('GET', path, { signal })).data);
  }

  /** Yields up to MAX_PAGES pages of a list. Only the first request carries the ETag. */
  async *pages(path: string, { etag, signal }: Options = {}): AsyncGenerator<Answer & { isCut: boolean }> {
    let next: string | undefined = `${path}${path.includes('?') ? '&' : '?'}per_page=100`;
    for (let page = 1; next && page <= MAX_PAGES; page++) {
      const answer: Answer = await this.call('GET', next, { etag: page === 1 ? etag : undefined, signal });
      const link = /<([^>]+)>;\s*rel="next"/.exec(String(answer.headers.link))?.[1];
      if (link && !link.startsWith(`${this.client.url}/`))
        throw new UserError('GitHub named a page at another address.');
      next = link?.slice(this.client.url.length);
      yield { ...answer, isCut: page === MAX_PAGES && next !== undefined };
    }
  }

  async all<T>(path: string, item: z.ZodType<T>, signal?: AbortSignal): Promise<T[]> {
    const items: T[] = [];
    for await (const { data } of this.pages(path, { signal })) items.push(...z.array(item).parse(data));
    return items;
  }

  private async send(method: string, path: string, { body, etag, raw, signal }: Options): Promise<Answer> {
    if (Date.now() < this.limitedUntil) throw this.limit();
    try {
      if (body) await sleep(Math.max(0, this.wroteAt + BETWEEN_WRITES_MS - performance.now()), undefined, { signal });
      const answer = await request({
        method: method as 'GET',
        url: this.client.url + path,
        headers: {
          accept: 'application/vnd.github+json',
          authorization: `Bearer ${this.token}`,
          'user-agent': 'longhaul',
          ...(etag && { 'if-none-match': etag }),
        },
        ...(body && { data: body }),
        request: { fetch: this.client.fetch, signal, parseSuccessResponseBody: !raw },
      });
      this.limitsInARow = 0;
      this.noteRateLimit(answer.headers);
      return answer;
    } catch (error) {
      const { response } = error as { response?: Answer };
      if (response?.status === 304) return response;
      throw response ? this.failureOf(response, path, messageOf(error)) : unreachable('GitHub', error);
    } finally {
      if (body) this.wroteAt = performance.now();
    }
  }

  private failureOf({ status, headers }: Answer, path: string, words: string): Error {
    if (status === 403 || status === 429) {
      if (this.noteRateLimit(headers)) return this.limit();
      if (status === 429 || /rate limit/i.test(words)) {
        this.limitedUntil = Date.now() + 60_000 * 2 ** Math.min(this.limitsInARow++, 5);
        return this.limit();
      }
    }
    const message = `GitHub answered ${status} for ${path.split('?')[0]}: ${oneLine(words, 300)}`;
    if (status >= 500) return new RetryLaterError(message, RETRY_SECONDS);
    return new UserError(status <= 404 ? `${message}. Check GITHUB_TOKEN and what it may do there.` : message);
  }

  /** Records any wait that the headers ask for, and returns true if so. Uses GitHub's clock: ours may be off. */
  private noteRateLimit(headers: Headers): boolean {
    const untilReset = Math.max(1, Number(headers['x-ratelimit-reset']) - timeOf(headers) / 1000);
    const isUsedUp = headers['x-ratelimit-remaining'] === '0';
    const seconds = secondsIn(headers['retry-after']) ?? (isUsedUp ? secondsIn(untilReset) : undefined);
    if (seconds !== undefined) this.limitedUntil = Date.now() + seconds * 1000;
    return seconds !== undefined;
  }

  private limit(): RetryLaterError {
    return new RetryLaterError("GitHub's rate limit is reached.", Math.ceil((this.limitedUntil - Date.now()) / 1000));
  }
}

/** Returns the time of a response by GitHub's clock. */
export function timeOf(headers: Headers): number {
  return Date.parse(String(headers.date)) || Date.now();
}
