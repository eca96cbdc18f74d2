import { type Effort, imagesOf, type Message } from '../../core/conversation';
import type { Failure } from './failure';
import { ABOUT_IMAGES } from './image-support';
import type { ModelRequest } from './model';

/** One model's deviations from the standard request format, as learned from its error responses. */
export interface Dialect {
  /** The optional parameters, and fields of earlier replies, that the model rejects. */
  omitted: string[];
  /** Signed reasoning, as JSON, that the model now rejects because the history before it was compacted. */
  stale: string[];
  emptyTextForNull: boolean;
  reasoningOnEveryReply: boolean;
  signatureOnEveryCall: boolean;
  alternatingRoles: boolean;
  /** The highest output limit that the model accepts. */
  outputTokens?: number;
  /** Over Chat Completions, the model wants its output limit as `max_completion_tokens`. */
  completionTokens?: true;
  /** The model has numbered its tool calls as Kimi K2 does. */
  numberedCalls?: true;
}

export const PLAIN_DIALECT: Dialect = {
  omitted: [],
  stale: [],
  emptyTextForNull: false,
  reasoningOnEveryReply: false,
  signatureOnEveryCall: false,
  alternatingRoles: false,
};

const OPTIONAL_PARAMETERS = [
  'stream_options',
  'tool_stream',
  'thinking',
  'cache_control',
  'eager_input_streaming',
  'include',
  'prompt_cache_key',
];

const EFFORT = 'reasoning_effort';

const STALE =
  /bound to a different conversation|cannot be modified|(corrupted|invalid).{0,20}signature|invalid_encrypted_content|items are not persisted|without its required/i;

/** Extracts the highest output limit from providers' errors about a larger one. */
const OUTPUT_LIMIT =
  /max_tokens: \d+ > (\d+)|supports at most (\d+) (?:completion|output) tokens|range of max_tokens (?:is|should be) \[1, (\d+)\]/i;

/** Returns the output limit to send, given the one that is `wanted`. */
export function outputLimit(wanted: number, { outputTokens = Infinity }: Dialect): number {
  return Math.min(wanted, outputTokens);
}

export function effortIn({ effort }: ModelRequest, { omitted }: Dialect): Effort | undefined {
  return omitted.includes(EFFORT) ? undefined : effort;
}

/**
 * Returns the dialects that might fix a failure, likeliest first. Each only adds to `dialect`, so retrying terminates.
 */
export function adjustments(dialect: Dialect, { kind, details }: Failure, history: readonly Message[]): Dialect[] {
  const { providerError = '' } = details;
  // A server's chat template raises this error, so it can also arrive as a 5xx.
  if (/roles must alternate|successive user/i.test(providerError)) return [{ ...dialect, alternatingRoles: true }];
  const withoutEffort = { ...dialect, omitted: [...dialect.omitted, EFFORT] };
  if (/reasoning[_. ]effort/i.test(providerError)) return [withoutEffort];
  if (kind !== 'rejected') return [];
  if (!dialect.completionTokens && /use .?max_completion_tokens/i.test(providerError))
    return [{ ...dialect, completionTokens: true }];
  const cap = Number(OUTPUT_LIMIT.exec(providerError)?.slice(1).find(Boolean));
  if (cap < (dialect.outputTokens ?? Infinity)) return [{ ...dialect, outputTokens: cap }];
  if (/missing a thought_signature/i.test(providerError)) return [{ ...dialect, signatureOnEveryCall: true }];
  if (/must be passed back|reasoning_content is missing/i.test(providerError))
    return [{ ...dialect, reasoningOnEveryReply: true }];

  const extras = history
    .flatMap((message) => (message.role === 'assistant' ? [message, ...message.calls] : []))
    .flatMap(({ extra }) => (extra ? [extra] : []));
  if (STALE.test(providerError)) {
    return [{ ...dialect, stale: [...new Set([...dialect.stale, ...extras.map((extra) => JSON.stringify(extra))])] }];
  }

  const words = new Set(providerError.replaceAll('include_usage', 'stream_options').split(/\\[nt]|\W/));
  const named = [...new Set([...OPTIONAL_PARAMETERS, ...extras.flatMap(Object.keys)])].filter((name) =>
    words.has(name),
  );
  // No dialect helps a model that refuses images. `ImageSupport` sends the request again without them.
  const hasImages = history.some((message) => imagesOf(message).length > 0);
  if (named.length === 0 && hasImages && ABOUT_IMAGES.test(details.said ?? '')) return [];
  return [
    ...named.map((name) => ({ ...dialect, omitted: [...dialect.omitted, name] })),
    ...(words.has('content') ? [{ ...dialect, emptyTextForNull: true }] : []),
    // Dropping the effort is tried last, since not every provider names the parameter that it rejects.
    withoutEffort,
  ];
}
