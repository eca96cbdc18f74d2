import * as z from 'zod';
import type { ToolCall, Usage } from '../../../core/conversation';
import type { JsonObject } from '../../../lib/parse-json';
import type { Endpoint } from '../endpoint';
import { Failure } from '../failure';
import type { Streamed, StreamWatch } from '../provider-adapter';
import { contentOf, count, ReplyMeter } from '../reply-reading';
import { hasText } from '../request-encoding';
import { serverEvents } from '../server-events';

const text = z.string().nullish();

/** The fields that grow as a block streams. */
const Pieces = z.object({ text, thinking: text, signature: text, partial_json: text });

const Block = z.looseObject({ ...Pieces.shape, type: z.string(), id: text, name: text });
type Block = z.infer<typeof Block>;

const Counts = z
  .object({
    input_tokens: count,
    cache_read_input_tokens: count,
    cache_creation_input_tokens: count,
    output_tokens: count,
  })
  .catch({});
type Counts = z.infer<typeof Counts>;

const StreamEvent = z.object({
  index: z.number().default(0),
  message: z.object({ usage: Counts }).optional(),
  content_block: Block.optional(),
  delta: Pieces.extend({ stop_reason: text }).optional(),
  usage: Counts,
});

export async function readMessage(
  bytes: AsyncIterable<Uint8Array>,
  endpoint: Endpoint,
  watch: StreamWatch,
): Promise<Streamed> {
  const output = new ReplyMeter(endpoint, watch);
  const byIndex = new Map<number, Block>();
  const counts: Counts = {};
  let reason: string | undefined;
  for await (const event of serverEvents(bytes, watch)) {
    if (event.text === '[DONE]') break;
    const { index, message, content_block: opened, delta, usage } = contentOf(event, StreamEvent, endpoint);
    if (opened) byIndex.set(index, opened);
    for (const field of Pieces.keyof().options) {
      const piece = delta?.[field];
      if (!piece) continue;
      const block = byIndex.get(index);
      if (!block) throw new Failure('transient', 'The stream went on with a block that it had not begun.');
      block[field] = (block[field] ?? '') + piece;
      if (field !== 'signature') output.add(piece.length, piece);
    }
    // Later counts are running totals, and omit the fields that have not changed.
    Object.assign(counts, Object.fromEntries(Object.entries(message?.usage ?? usage).filter(([, tokens]) => tokens)));
    reason = delta?.stop_reason ?? undefined;
    if (reason) break;
  }
  const blocks = [...byIndex.values()];
  const calls = blocks.filter(({ type }) => type === 'tool_use').map(callOf);
  const usage = usageOf(counts);
  const finish = output.finish(reason, calls, usage);
  const parts = blocks.flatMap(partOf);
  const hasThought = finish === 'complete' && parts.some(({ type }) => type !== 'text' && type !== 'tool_use');
  const said = blocks.flatMap((block) => (block.type === 'text' && block.text) || []);
  return { text: said.join('\n\n'), calls, extra: hasThought ? { parts } : undefined, finish, usage };
}

function callOf({ id, name, input, partial_json: streamed }: Block): ToolCall {
  return { id: id ?? '', name: name ?? '', arguments: streamed?.trim() || JSON.stringify(input ?? {}) };
}

/**
 * Returns a block as it must be sent back. Thinking goes back unchanged; unsigned thinking and blank text are dropped,
 * because the API rejects them.
 */
function partOf(block: Block): JsonObject[] {
  const { type } = block;
  if (type === 'tool_use') return [{ type }];
  if (type === 'text') return hasText(block.text ?? '') ? [{ type, text: block.text }] : [];
  return type === 'redacted_thinking' || (type === 'thinking' && block.signature) ? [block] : [];
}

/** In this API, `input_tokens` excludes the tokens that were read from or written to the cache. */
function usageOf(counts: Counts): Usage | undefined {
  const { cache_read_input_tokens: cachedTokens = 0, cache_creation_input_tokens: writtenTokens = 0 } = counts;
  const inputTokens = (counts.input_tokens ?? 0) + cachedTokens + writtenTokens;
  if (inputTokens === 0) return undefined;
  return {
    inputTokens,
    cachedTokens,
    ...(writtenTokens && { writtenTokens }),
    outputTokens: counts.output_tokens ?? 0,
  };
}
