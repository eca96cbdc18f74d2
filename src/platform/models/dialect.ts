import type { Effort, Message } from '../../core/conversation';
import type { Failure } from './failure';
import type { ModelRequest } from './model';

/** How one model wants requests spelled, as learned from its complaints. */
export interface Dialect {
  /** Optional parameters, and fields of earlier replies, that it does not take. */
  omitted: string[];
  /** Signed reasoning, as JSON, that it takes no more because the history before it was compacted. */
  stale: string[];
  emptyTextForNull: boolean;
  reasoningOnEveryReply: boolean;
  signatureOnEveryCall: boolean;
  alternatingRoles: boolean;
  /** The most that it writes, for a wire that must name a cap. */
  outputTokens?: number;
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

export function effortIn({ effort }: ModelRequest, { omitted }: Dialect): Effort | undefined {
  return omitted.includes(EFFORT) ? undefined : effort;
}

/** The dialects that might cure a failure, the likeliest first. Each adds to the last, so trying them comes to an end. */
export function adjustments(dialect: Dialect, { kind, particulars }: Failure, history: readonly Message[]): Dialect[] {
  const { providerError = '' } = particulars;
  // Chat templates raise this one, so it also comes as a server's error.
  if (/roles must alternate|successive user/i.test(providerError)) return [{ ...dialect, alternatingRoles: true }];
  const effortless = { ...dialect, omitted: [...dialect.omitted, EFFORT] };
  if (/reasoning[_. ]effort/i.test(providerError)) return [effortless];
  if (kind !== 'rejected') return [];
  const cap = Number(/max_tokens: \d+ > (\d+)/.exec(providerError)?.[1]);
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
  return [
    ...named.map((name) => ({ ...dialect, omitted: [...dialect.omitted, name] })),
    ...(words.has('content') ? [{ ...dialect, emptyTextForNull: true }] : []),
    // Not every refusal of it names it.
    effortless,
  ];
}
