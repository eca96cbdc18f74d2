import * as z from 'zod';
import { oneLine } from '../../../../../lib/text';
import { UserError } from '../../../../../lib/user-error';
import { RetryLaterError } from '../../channel';
import { RETRY_SECONDS, secondsIn, type ServiceClient, unreachable } from '../service-client';

const RATE_LIMITED = [99991400, 230020];
const TOKEN_EXPIRED = [99991661, 99991663];
const STILL_SENDING = 230049;
const RENEW_EARLY_SECONDS = 300;

const Outcome = z.looseObject({ code: z.number(), msg: z.string().default('') });
const Token = z.object({ tenant_access_token: z.string(), expire: z.number() });

/** A client of Feishu's open API for one app. Calls fail with a RetryLaterError or a UserError. */
export class FeishuApi {
  private token?: { value: string; until: number };

  constructor(
    private readonly client: ServiceClient,
    private readonly app: { app_id: string; app_secret: string },
  ) {}

  /** Sends a POST with `body`, or a GET if there is none. */
  async call<T>(path: string, schema: z.ZodType<T>, body?: object, signal?: AbortSignal): Promise<T> {
    if (!this.token || this.token.until < Date.now()) {
      const given = await this.request('/auth/v3/tenant_access_token/internal', {}, this.app, signal);
      const { tenant_access_token: value, expire } = Token.parse(given);
      this.token = { value, until: Date.now() + (expire - RENEW_EARLY_SECONDS) * 1000 };
    }
    return schema.parse(await this.request(path, { authorization: `Bearer ${this.token.value}` }, body, signal));
  }

  private async request(path: string, headers: object, body?: object, signal?: AbortSignal): Promise<unknown> {
    const response = await this.client
      .fetch(`${this.client.url}/open-apis${path}`, {
        method: body ? 'POST' : 'GET',
        headers: { 'content-type': 'application/json; charset=utf-8', ...headers },
        body: body && JSON.stringify(body),
        // Following a redirect would send the app's secret, which is in the body, to the new address.
        redirect: 'manual',
        signal,
      })
      .catch((error: unknown) => Promise.reject(unreachable('Feishu', error)));
    const { data: outcome } = Outcome.safeParse(await response.json().catch(() => undefined));
    if (outcome?.code === 0) return outcome;
    const said = outcome ? `${outcome.code}, ${oneLine(outcome.msg, 300)}` : `with status ${response.status}`;
    const message = `Feishu answered ${said}.`;
    if (response.status === 429 || (outcome && RATE_LIMITED.includes(outcome.code))) {
      throw new RetryLaterError(message, secondsIn(response.headers.get('x-ogw-ratelimit-reset')) ?? RETRY_SECONDS);
    }
    if (outcome && TOKEN_EXPIRED.includes(outcome.code)) {
      this.token = undefined;
      throw new RetryLaterError(message, 1);
    }
    if (!outcome || response.status >= 500 || outcome.code === STILL_SENDING)
      throw new RetryLaterError(message, RETRY_SECONDS);
    throw new UserError(`${message} Check FEISHU_APP_ID, FEISHU_APP_SECRET and the app's permissions.`);
  }
}
