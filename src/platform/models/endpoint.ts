import { EDITOR, plainUrl, type Protocol, type Provider, providerAt, PROVIDERS } from '../../core/models/providers';
import type { ServedModel } from '../../core/models/settings';

/** `name` is the mission's name for the model, where that is not the service's. */
export type EndpointSettings = ServedModel & { name?: string };

export interface Endpoint {
  name: string;
  model: string;
  /** Has no query and no trailing slash. */
  baseUrl: string;
  /** Goes with every request, as Azure's `api-version` must. */
  query: Record<string, string>;
  /** The base URL as messages show it. */
  address: string;
  apiKey?: string;
  /** The key's among them. */
  headers: Record<string, string>;
  provider?: Provider;
  wire: Protocol;
  /** One of the editor's own models. The base URL is then the bridge's folder, and the key is the bridge's. */
  isEditors?: true;
}

const QUOTE_CHARACTERS = 300;

/** How Messages is spoken at an unknown address: in the version that every imitation of it takes. */
const MESSAGES = { keyHeader: 'x-api-key', headers: { 'anthropic-version': '2023-06-01' } };

export function endpointOf(settings: EndpointSettings): Endpoint {
  const { apiKey, model, name = model } = settings;
  const baseUrl = plainUrl(settings.baseUrl);
  const query = Object.fromEntries(new URL(settings.baseUrl).searchParams);
  const provider = settings.provider ? PROVIDERS[settings.provider] : providerAt(baseUrl);
  const wire = settings.wire ?? provider?.wire ?? 'chat';
  const ofWire = wire === 'messages' ? MESSAGES : undefined;
  const keyHeader = (provider ?? ofWire)?.keyHeader;
  const headers = {
    ...ofWire?.headers,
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
    wire,
  };
  return settings.provider === EDITOR ? { ...endpoint, address: 'VS Code', isEditors: true } : endpoint;
}

/** Makes words from outside fit for a message: one short line that does not hold the key. */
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
  // Local servers are given keys such as "x", which are also parts of ordinary words.
  return text.replace(new RegExp(key.length < 8 ? `(?<!\\w)(?:${any})(?!\\w)` : any, 'g'), '[key]');
}
