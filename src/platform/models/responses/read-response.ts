import * as z from 'zod';
import type { Usage } from '../../../core/conversation';
import type { JsonObject } from '../../../lib/parse-json';
import { classify } from '../classify';
import type { Endpoint } from '../endpoint';
import type { Streamed, StreamWatch } from '../provider-adapter';
import { readProviderError } from '../provider-error';
import { contentOf, count, ReplyMeter } from '../reply-reading';
import { serverEvents } from '../server-events';

const text = z.string().nullish();

const Item = z.looseObject({
  type: z.string(),
  content: z.array(z.looseObject({ text, refusal: text })).nullish(),
  call_id: text,
  name: text,
  arguments: text,
});
type Item = z.infer<typeof Item>;

const Counts = z.object({
  input_tokens: count,
  input_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).optional().catch(undefined),
  output_tokens: count,
  cost: count,
});

const Outcome = z.object({
  status: text,
  output: z.array(Item).nullish(),
  error: z.unknown().optional(),
  incomplete_details: z.object({ reason: text }).nullish(),
  usage: Counts.optional().catch(undefined),
});
type Outcome = z.infer<typeof Outcome>;

const StreamEvent = z.object({
  type: z.string(),
  delta: z.string().catch(''),
  item: Item.optional(),
  response: Outcome.optional(),
});

/** Reads a reply. Each item is taken from its `done` event, since the first event may lack its encrypted reasoning. */
export async function readResponse(
  bytes: AsyncIterable<Uint8Array>,
  endpoint: Endpoint,
  watch: StreamWatch,
): Promise<Streamed> {
  const output = new ReplyMeter(endpoint, watch);
  const done: Item[] = [];
  let outcome: Outcome | undefined;
  for await (const event of serverEvents(bytes, watch)) {
    if (event.text === '[DONE]') break;
    const { type, delta, item, response } = contentOf(event, StreamEvent, endpoint);
    output.add(delta.length, delta);
    if (type === 'response.output_item.done' && item) done.push(item);
    const status = /^response\.(completed|incomplete|failed)$/.exec(type)?.[1];
    if (!status) continue;
    outcome = { ...response, status: status === 'completed' ? (response?.status ?? status) : status };
    break;
  }
  if (outcome?.status === 'failed')
    throw classify(readProviderError(JSON.stringify({ error: outcome.error })), endpoint);
  const items = done.length > 0 ? done : (outcome?.output ?? []);
  const calls = items
    .filter(({ type }) => type === 'function_call')
    .map((call) => ({ id: call.call_id ?? '', name: call.name ?? '', arguments: call.arguments?.trim() || '{}' }));
  const usage = usageOf(outcome?.usage);
  const finish = output.finish(outcome && reasonOf(outcome), calls, usage);
  const said = items.flatMap(({ type, content }) => (type === 'message' ? (content ?? []) : []));
  return {
    text: said.map((part) => part.text ?? part.refusal ?? '').join('\n\n'),
    calls,
    extra: finish === 'complete' ? { parts: partsOf(items) } : undefined,
    finish,
    usage,
  };
}

function reasonOf({ status, incomplete_details: details }: Outcome): string {
  if (status !== 'incomplete') return 'stop';
  return details?.reason === 'content_filter' ? details.reason : 'length';
}

/**
 * Returns the items to send back later. The API rejects reasoning that is only an id or has nothing after it, and
 * rejects other items' ids if their reasoning is missing.
 */
function partsOf(items: Item[]): JsonObject[] {
  const last = items.findLastIndex(({ type }) => type !== 'reasoning');
  const answered = items.slice(0, last + 1);
  const kept = answered.filter((item) => item.type !== 'reasoning' || item.encrypted_content || item.content?.length);
  return kept.map(({ id, call_id, name, arguments: args, ...part }) =>
    kept.length < answered.length && part.type !== 'reasoning' ? part : { id, ...part },
  );
}

function usageOf(counts: z.infer<typeof Counts> | undefined): Usage | undefined {
  if (!counts?.input_tokens) return undefined;
  const { input_tokens: inputTokens, input_tokens_details: details, output_tokens = 0, cost } = counts;
  return {
    inputTokens,
    cachedTokens: Math.min(details?.cached_tokens ?? 0, inputTokens),
    ...(details?.cache_write_tokens && { writtenTokens: details.cache_write_tokens }),
    outputTokens: output_tokens,
    ...(cost !== undefined && { cost }),
  };
}
