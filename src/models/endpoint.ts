export interface EndpointSettings {
  baseUrl: string;
  apiKey?: string;
  model: string;
}

/** Its `baseUrl` has no query and no trailing slash. */
export interface Endpoint extends EndpointSettings {
  /** Goes with every request, as Azure's `api-version` must. */
  query: Record<string, string>;
  host: string;
  /** The base URL as messages show it. */
  address: string;
}

const QUOTE_CHARACTERS = 300;

export function endpointOf({ baseUrl: typed, apiKey, model }: EndpointSettings): Endpoint {
  const url = new URL(typed);
  const baseUrl = url.origin + url.pathname.replace(/(\/+chat\/completions)?\/*$/, '');
  const query = Object.fromEntries(url.searchParams);
  return { baseUrl, apiKey, model, query, host: url.hostname, address: withoutKey(baseUrl, apiKey) };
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
