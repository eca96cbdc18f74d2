import type { Fault } from '../../core/models/model-test';
import { type Endpoint, quote } from './endpoint';
import { Failure, type FailureKind } from './failure';
import type { ProviderError } from './provider-error';

/**
 * Turns a provider's error into a `Failure`. The body counts before the status, because providers use one status for
 * problems that need opposite responses, such as 429 for both a rate limit and an exhausted quota.
 */
export function classify(providerError: ProviderError, endpoint: Endpoint): Failure {
  const { status, text, retryAfterSeconds } = providerError;
  const [kind, sentence, fault] = diagnose(providerError, endpoint);
  const words = quote(providerError.message, endpoint);
  const said = [status && `HTTP ${status}`, words].filter(Boolean).join(': ');
  return new Failure(kind, said ? `${sentence} (${said})` : sentence, {
    providerError: text,
    retryAfterSeconds,
    fault,
    said,
  });
}

function diagnose(providerError: ProviderError, endpoint: Endpoint): [FailureKind, string, Fault?] {
  const { status, code, text } = providerError;
  const { address, model } = endpoint;
  const limit = status === 401 ? undefined : limitProblem(providerError, endpoint);
  if (limit === 'quota')
    return ['quota', `The credit or quota at ${address} is used up: add more, or wait until it is renewed.`];
  if (limit === 'throttled') return ['throttled', 'The service is limiting requests.'];
  if (status === 413 || code === '1261' || OVERFLOW.test(text) || TOO_LARGE_FOR_RATE.test(text)) {
    return ['overflow', `The conversation is too long for "${model}": set the context window to what the model takes.`];
  }
  if (code === '1301' || MODERATION.test(text)) return ['filtered', "The provider's moderation refused the request."];
  const advice = setupAdvice(providerError, endpoint);
  if (advice) return ['configuration', ...advice];
  if (status === undefined || status >= 500 || [408, 409, 425, 499].includes(status) || BAD_SAMPLE.test(text)) {
    return ['transient', 'The service failed.'];
  }
  return ['rejected', `${address} refused the request: check that "${model}" is a chat model that can call tools.`];
}

function limitProblem(
  { status, code, text, retryAfterSeconds }: ProviderError,
  { provider }: Endpoint,
): 'quota' | 'throttled' | undefined {
  if (status === 402) return retryAfterSeconds === undefined ? 'quota' : 'throttled';
  if (SPENT.test(text) || SPENT_CODES.includes(code) || (status === 403 && /quota/i.test(text))) return 'quota';
  if (provider?.throttles?.test(text)) return 'throttled';
  // DashScope uses this code for its tokens-per-minute limit, even through a gateway.
  if (text.includes('insufficient_quota')) return /aliyun|alibabacloud/.test(text) ? 'throttled' : 'quota';
  if (TOO_LARGE_FOR_RATE.test(text)) return undefined;
  return status === 429 || THROTTLED.test(text) || THROTTLED_CODES.includes(code) ? 'throttled' : undefined;
}

function setupAdvice({ status, text, isPage }: ProviderError, endpoint: Endpoint): [string, Fault?] | undefined {
  const { address, model, apiKey, provider } = endpoint;
  const variable = provider?.keyVariable ?? 'OPENAI_API_KEY';
  if (NO_TOOLS.test(text))
    return [
      `"${model}" cannot call tools at ${address}: choose a model that can, or turn tool calling on in the server.`,
      'tools',
    ];
  if (status === 401 || /API[ _]key[ _](not valid|invalid)/i.test(text)) {
    return [
      apiKey
        ? `${address} did not accept the API key: check that ${variable}, LONGHAUL_API_KEY or the key stored in the editor is for this service.`
        : `${address} needs an API key: set ${variable} or LONGHAUL_API_KEY, or store one in the editor.`,
      'key',
    ];
  }
  if (status === 403) return [`${address} denied access: check that the API key may use "${model}" from this network.`];
  if (status === 407) return ['The proxy wants a user name and password: put them in HTTPS_PROXY or HTTP_PROXY.'];
  if (status !== undefined && status >= 500 && !text.includes('model_not_found')) return undefined;
  if (!isPage && UNKNOWN_MODEL.test(text)) {
    return [
      `${address} has no model "${model}": set LONGHAUL_MODEL, or longhaul.model in the editor, to one that it serves.`,
      'model',
    ];
  }
  const advice = /\/v\d/.test(new URL(endpoint.baseUrl).pathname)
    ? 'check the base URL'
    : 'check the base URL, which may lack /v1 at its end';
  // Some services answer an unknown model with a bare 404, just as they do a wrong path.
  if (status === 404 && model && !isPage)
    return [
      `Either the model "${model}" is unknown or there is no chat API at ${address}: check the model's name, then ${advice}.`,
      'address',
    ];
  if (status === 404 || status === 405 || /unexpected endpoint/i.test(text))
    return [`There is no chat API at ${address}: ${advice}.`, 'address'];
  return isPage && status === undefined
    ? [`${address} sent a web page instead of a reply: ${advice}.`, 'address']
    : undefined;
}

function anyOf(...wordings: string[]): RegExp {
  return new RegExp(wordings.join('|'), 'i');
}

/** The numeric codes are GLM's. */
const SPENT_CODES = ['1113', '1304', '1308', '1309', '1310'];
const THROTTLED_CODES = ['1302', '1303', '1305', '1312'];

const SPENT = anyOf(
  'credit_balance_exhausted|credit balance is too low|insufficient balance|billing_error|arrearage',
  'spend_limit_(exceeded|reached)|specified API usage limits|usage limit for this billing cycle',
  'exceeded_current_quota_error|free (allocated )?quota|FreeTierOnly',
  'quotaId[^,]{0,120}PerDay',
);

/** Matches the error of OpenAI models that call tools only through the Responses API, even behind a gateway. */
export const NEEDS_RESPONSES = /function tools with reasoning_effort|only supported in v1\/responses/i;

const THROTTLED = /rate[ _-]?limit|too many requests|throttl|slow_down|too many tokens, please wait/i;

/** A request larger than the per-minute token limit can never succeed, so it counts as an overflow. */
const TOO_LARGE_FOR_RATE = /request too large.{0,200}tokens per min/i;

const OVERFLOW = anyOf(
  'context_length_exceeded|exceed_context_size_error|request_too_large|context[ _]window[ _]exceed',
  '(exceeds|greater than|longer than) the (available |model.s )?(maximum )?context (window|length|size)',
  'maximum (context|prompt) length is|maximum allowed input length|reached context length of',
  'prompt (is )?too long|prompt exceeds max length|reduce the length of the messages',
  'input tokens exceed the configured limit|input token count.{0,80}exceeds the maximum',
  'range of input length should be|exceeded model token limit|trying to keep the first|exceed context limit',
);

const MODERATION =
  /"content_filter"|content_policy_violation|data_?inspection_?failed|bio_policy|(input|prompt) was flagged/i;

const NO_TOOLS = anyOf(
  'does not support (tools|function calling)|(tools|tool use|tool calling|function calling) (is |are )?not supported',
  'no endpoints found that support tool|enable-auto-tool-choice|requires --jinja',
);

const UNKNOWN_MODEL = anyOf(
  'model_not_found|DeploymentNotFound|(unknown|invalid|no such|not a valid) model|no models loaded',
  '\\bmodels?\\b[^,]{0,120}(not found|not exist)|not_found_error.{0,40}"model: ',
);

/** The model wrote a tool call that the server could not parse. A retry may succeed. */
const BAD_SAMPLE = /tool_use_failed|error parsing tool call/i;
