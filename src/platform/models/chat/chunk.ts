import * as z from 'zod';
import type { Usage } from '../../../core/conversation';
import { count } from '../reply-reading';

const Counts = z
  .object({
    prompt_tokens: count,
    completion_tokens: count,
    total_tokens: count,
    prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).optional().catch(undefined),
    prompt_cache_hit_tokens: count,
    cached_tokens: count,
    cache_read_input_tokens: count,
    cost: count,
  })
  .nullish()
  .catch(undefined);

const CallFunction = z.object({ name: z.string().nullish(), arguments: z.unknown().optional() });

const CallDelta = z.looseObject({
  index: z.number().nullish(),
  id: z.union([z.string(), z.number().transform(String)]).nullish(),
  function: CallFunction.nullish(),
});
export type CallDelta = z.infer<typeof CallDelta>;

const Parts = z
  .array(z.object({ text: z.string().optional() }))
  .transform((parts) => parts.map(({ text }) => text).join(''));

const Delta = z.looseObject({
  content: z.union([z.string(), Parts]).nullish(),
  refusal: z.string().nullish(),
  tool_calls: z.array(CallDelta).nullish(),
  function_call: CallFunction.nullish(),
});
export type Delta = z.infer<typeof Delta>;

/** One event of a stream, or the whole body from a server that does not stream. */
export const Chunk = z.object({
  choices: z
    .array(
      z.object({
        delta: Delta.nullish(),
        message: Delta.nullish(),
        finish_reason: z.string().nullish(),
        usage: Counts,
      }),
    )
    .nullish(),
  usage: Counts,
  timings: z.object({ cache_n: count }).optional().catch(undefined),
  system_fingerprint: z.string().nullish().catch(undefined),
});
export type Chunk = z.infer<typeof Chunk>;

/** Reads a chunk's token usage. Zero prompt tokens means that the server does not count, since no prompt is empty. */
export function usageIn({ usage, choices, timings }: Chunk): Usage | undefined {
  const counts = usage ?? choices?.[0]?.usage;
  if (!counts?.prompt_tokens) return undefined;
  const { prompt_tokens: inputTokens, completion_tokens = 0, total_tokens = 0, cost } = counts;
  const cached = [
    counts.prompt_tokens_details?.cached_tokens,
    counts.prompt_cache_hit_tokens,
    counts.cached_tokens,
    counts.cache_read_input_tokens,
    timings?.cache_n,
  ];
  const writtenTokens = counts.prompt_tokens_details?.cache_write_tokens;
  return {
    inputTokens,
    cachedTokens: Math.min(cached.find(Boolean) ?? 0, inputTokens),
    ...(writtenTokens && { writtenTokens }),
    // Some providers count reasoning tokens only in the total.
    outputTokens: Math.max(completion_tokens, total_tokens - inputTokens),
    ...(cost !== undefined && { cost }),
  };
}
