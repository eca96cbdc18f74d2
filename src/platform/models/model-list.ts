import { isObject, parseJson } from '../../lib/parse-json';
import type { Endpoint } from './endpoint';
import { Failure } from './failure';
import { ModelError } from './model';
import { openTransport } from './transport';
import { textOf } from './window';

const LIST_MS = 20_000;

/** Lists a service's models, except those that it marks as not supporting tools. Rejects with a `ModelError`. */
export async function listModels(endpoint: Endpoint, timeoutMs = LIST_MS): Promise<string[]> {
  const query = new URLSearchParams({ ...endpoint.query, ...(endpoint.protocol === 'messages' && { limit: '1000' }) });
  const url = `${endpoint.baseUrl}/models${query.size > 0 ? `?${query.toString()}` : ''}`;
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const body = parseJson(await textOf(await openTransport(endpoint)(url, undefined, signal)));
    const list = isObject(body) ? (body.data ?? body.models) : body;
    const names = (Array.isArray(list) ? list : [])
      .filter(isObject)
      .filter(({ supported_parameters: takes }) => !Array.isArray(takes) || takes.includes('tools'))
      .map(({ id, name }) => id ?? name)
      .filter((name) => typeof name === 'string')
      // Gemini lists its models by resource name, with a prefix.
      .map((name) => name.replace(endpoint.provider?.listPrefix ?? '', ''));
    return [...new Set(names)].sort();
  } catch (error) {
    if (signal.aborted) throw new ModelError('unavailable', 'No answer came.', { fault: 'address', said: 'timed out' });
    throw error instanceof Failure ? new ModelError('configuration', error.message, error.details) : error;
  }
}
