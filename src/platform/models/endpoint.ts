import { EDITOR, plainUrl, type Protocol, type Provider, providerAt, PROVIDERS } from '../../core/models/providers';
import type { ServedModel } from '../../core/models/settings';

/** `name` is the mission's name for the model, if that differs from the provider's. */
export type EndpointSettings = ServedModel & { name?: string };

/** Everything needed to send requests to one model. */
export interface Endpoint {
  name: string;
  model: string;
  /** The base URL, without a query or a trailing slash. */
  baseUrl: string;
  /** Query parameters for every request, such as Azure's `api-version`. */
  query: Record<string, string>;
  /** The base URL as messages show it. */
  address: string;
  apiKey?: string;
  /** The headers for every request, including the one with the API key. */
  headers: Record<string, string>;
  provider?: Provider;
  protocol: Protocol;
  /** Set for one of VS Code's own models. `baseUrl` and `apiKey` are then the folder and key of the editor bridge. */
  isEditorModel?: true;
}

const QUOTE_CHARACTERS = 300;

/** Defaults for the Messages API at an unknown address. Every compatible server accepts this version. */
const MESSAGES = { keyHeader: 'x-api-key', headers: { 'anthropic-version': '2023-06-01' } };

export function endpointOf(settings: EndpointSettings): Endpoint {
  const { apiKey, model, name = model } = settings;
  const baseUrl = plainUrl(settings.baseUrl);
  const query = Object.fromEntries(new URL(settings.baseUrl).searchParams);
  const provider = settings.provider ? PROVIDERS[settings.provider] : providerAt(baseUrl);
  const protocol = settings.wire ?? provider?.wire ?? 'chat';
  const defaults = protocol === 'messages' ? MESSAGES : undefined;
  const keyHeader = (provider ?? defaults)?.keyHeader;
  const headers = {
    ...defaults?.headers,
    ...provider?.headers,
    ...(apiKey && (keyHeader ? { [keyHeader]: apiKey } : { authorization: `Bearer ${apiKey}` })),
  };
  const endpoint = {
    name,
    model,
    baseUrl,
    query,
    address: withoutKey(baseUrl, apiKey),
    apiKey,
    headers,
    provider,
    protocol,
  };
  return settings.provider === EDITOR ? { ...endpoint, address: 'VS Code', isEditorModel: true } : endpoint;
}

/** Prepares a provider's text for use in a message: one short line, with the API key removed. */
export function quote(text: string, { apiKey }: Endpoint): string {
  const line = withoutKey(text, apiKey)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return line.length > QUOTE_CHARACTERS ? `${line.slice(0, QUOTE_CHARACTERS)}…` : line;
}

function withoutKey(text: string, key: string | undefined): string {
  if (!key) return text;
  const spellings = [key, encodeURIComponent(key), JSON.stringify(key).slice(1, -1), key.replaceAll('/', '\\/')];
  const any = spellings.map((spelling) => spelling.replace(/\W/g, '\\$&')).join('|');
  // A short key is replaced only as a whole word, since local servers are given dummy keys such as "x".
  return text.replace(new RegExp(key.length < 8 ? `(?<!\\w)(?:${any})(?!\\w)` : any, 'g'), '[key]');
}
