import * as z from 'zod';
import type { ToolCall, Usage } from '../../core/conversation';
import { isObject } from '../../lib/parse-json';
import { classify } from './classify';
import { type Endpoint, quote } from './endpoint';
import { estimatePiece } from './estimates';
import { Failure } from './failure';
import type { Reply } from './model';
import type { StreamWatch } from './provider-adapter';
import { readProviderError } from './provider-error';
import type { ServerEvent } from './server-events';

/** A token count. A malformed one is ignored, so that it does not fail the reply. */
export const count = z.number().nonnegative().optional().catch(undefined);

/** About a million tokens, which no model writes on purpose. */
const LONGEST_REPLY_CHARACTERS = 4_000_000;

/** Parses an event with `schema`. Throws a `Failure` if the event is an error or does not match. */
export function contentOf<Content>(event: ServerEvent, schema: z.ZodType<Content>, endpoint: Endpoint): Content {
  const { kind, text, json } = event;
  const fields = isObject(json) ? json : {};
  const isError = kind === 'error' || Boolean(fields.error) || fields.object === 'error' || fields.type === 'error';
  if (isError || (kind === 'body' && !fields.choices)) throw classify(readProviderError(text), endpoint);
  const content = schema.safeParse(json);
  if (content.success) return content.data;
  throw new Failure('transient', `The stream held a malformed event. (${quote(text, endpoint)})`);
}

/** Counts a reply's output as it streams, and classifies how the reply ended. */
export class ReplyMeter {
  private characters = 0;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly watch: StreamWatch,
  ) {}

  /** Records `characters` more output. `source` is the raw piece, in which non-ASCII characters are counted. */
  add(characters: number, source: string): void {
    if (characters === 0) return;
    if ((this.characters += characters) > LONGEST_REPLY_CHARACTERS)
      throw new Failure('runaway', 'The reply grew beyond 4 million characters.');
    this.watch.report('output', estimatePiece(characters, source));
  }

  /**
   * Classifies the provider's finish reason. Throws if it is an error or is missing, as it is when a stream was cut.
   */
  finish(given: string | undefined, calls: ToolCall[], usage: Usage | undefined): Reply['finish'] {
    if (!given) throw new Failure('transient', 'The stream ended before the reply did.');
    const reason = given.toLowerCase();
    const isCutOff = /length|max_(output_)?tokens/.test(reason);
    // Being cut off before the first token means that the prompt alone filled the window.
    if (reason.includes('context_window') || (isCutOff && this.characters === 0 && usage?.outputTokens === 0)) {
      throw classify(readProviderError('context window exceeded'), this.endpoint);
    }
    if (/error|abort|malformed|failed|insufficient_system_resource/.test(reason)) {
      throw new Failure('transient', `The service broke off the reply. (${quote(given, this.endpoint)})`);
    }
    if (/content_filter|sensitive|safety|refusal|recitation|prohibited/.test(reason)) return 'filtered';
    if (isCutOff) return 'length';
    if (calls.some((call) => !call.name)) throw new Failure('transient', 'A tool call came without a name.');
    return 'complete';
  }
}
