import type { ToolCall, Usage } from '../../core/conversation';
import type { Dialect } from './dialect';
import type { JsonObject } from './json';
import type { ModelRequest, Reply } from './model';

/** One API's format. */
export interface ProviderAdapter<Body extends object = object> {
  /** The smallest body that works, and the same bytes for the same history, which prompt caches depend on. */
  spell(request: ModelRequest, dialect: Dialect): Body;
  /** Rejects with a Failure; whether to try again is decided above. */
  send(body: Body, watch: StreamWatch): Promise<Streamed>;
}

/** The calls have the provider's ids, which may be blank or used before. */
export interface Streamed {
  text: string;
  calls: ToolCall[];
  extra?: JsonObject;
  finish: Reply['finish'];
  usage?: Usage;
  fingerprint?: string;
}

/** How a wire shows that its stream is alive. */
export interface StreamWatch {
  /** Aborted by the caller, or when the stream has been quiet for too long. */
  signal: AbortSignal;
  /** `bytes`: anything at all. `opening`: the start of the message. `output`: so many `tokens` of text, reasoning or a call. `finish`: the reply is whole. */
  saw(sign: 'bytes' | 'opening' | 'output' | 'finish', tokens?: number): void;
}
