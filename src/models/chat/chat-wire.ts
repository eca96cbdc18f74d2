import type { AssistantMessage } from '../../domain/conversation';
import { withUniqueIds } from '../call-ids';
import type { Endpoint } from '../endpoint';
import { estimateUsage } from '../estimates';
import { Failure } from '../failure';
import type { ModelRequest, Reply } from '../model';
import { ollamaWindowCheck } from '../ollama-window';
import { openSdk } from '../sdk';
import { callsInText } from '../text-calls';
import { openTransport } from '../transport';
import type { StreamWatch, Wire } from '../wire';
import { adjustments, PLAIN_DIALECT, type Dialect } from './dialect';
import { readStream, type Streamed } from './read-stream';
import { requestBody } from './request-body';

/** Streamed Chat Completions. A request that is refused for its spelling is respelled and sent again at once. */
export function chatWire(endpoint: Endpoint): Wire {
  const transport = openTransport(endpoint);
  const sdk = openSdk(endpoint, transport);
  const checkOllamaWindow = ollamaWindowCheck(endpoint, transport);
  let learned = PLAIN_DIALECT;

  async function exchange(request: ModelRequest, dialect: Dialect, watch: StreamWatch): Promise<Streamed> {
    const body = requestBody(request, endpoint, dialect);
    try {
      const bytes = await sdk((client) => client.chat.completions.create(body, { signal: watch.signal }));
      return await readStream(bytes, endpoint, watch);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error.kind === 'filtered') return { text: '', calls: [], finish: 'filtered' };
      const isNew = (other: Dialect): boolean =>
        JSON.stringify(requestBody(request, endpoint, other)) !== JSON.stringify(body);
      const adjusted = adjustments(dialect, error, request.messages).find(isNew);
      if (!adjusted) throw error;
      const before = learned;
      const streamed = await exchange(request, adjusted, watch);
      // Only a spelling that worked is remembered, and a deeper attempt may have found a fuller one.
      if (learned === before) learned = adjusted;
      return streamed;
    }
  }

  return async (request, watch) => {
    const streamed = await exchange(request, learned, watch);
    const reply = replyOf(streamed, request, endpoint.model);
    if (streamed.fingerprint === 'fp_ollama') await checkOllamaWindow(request, reply.usage.inputTokens, watch.signal);
    return reply;
  };
}

function replyOf(streamed: Streamed, request: ModelRequest, model: string): Reply {
  const { finish, extra } = streamed;
  const isWhole = finish === 'complete';
  const { text, calls } = isWhole && streamed.calls.length === 0 ? callsInText(streamed.text, request.tools) : streamed;
  const written: AssistantMessage = { role: 'assistant', model, text, calls, ...(extra && { extra }) };
  return {
    message: { ...written, calls: isWhole ? withUniqueIds(calls, request.messages) : [] },
    finish,
    usage: streamed.usage ?? estimateUsage(request, written),
  };
}
