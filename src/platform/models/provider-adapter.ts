import type { ToolCall, Usage } from '../../core/conversation';
import type { JsonObject } from '../../lib/parse-json';
import type { Dialect } from './dialect';
import type { ModelRequest, Reply } from './model';

/** Converts requests and replies to and from one protocol. */
export interface ProviderAdapter<Body extends object = object> {
  /** Builds a minimal request body. The same history must give the same bytes, or prompt caching breaks. */
  buildBody(request: ModelRequest, dialect: Dialect): Body;
  /** Sends a request once and reads the reply. Rejects with a `Failure`, and leaves retrying to the caller. */
  send(body: Body, watch: StreamWatch): Promise<Streamed>;
}

/** A reply as an adapter read it. Its calls still have the provider's ids, which may be empty or duplicates. */
export interface Streamed {
  text: string;
  calls: ToolCall[];
  extra?: JsonObject;
  finish: Reply['finish'];
  usage?: Usage;
  fingerprint?: string;
}

/** How an adapter reports progress, so that a stalled stream can be aborted. */
export interface StreamWatch {
  /** Aborts when the caller cancels, or when the stream has been quiet for too long. */
  signal: AbortSignal;
  /**
   * Reports progress. `bytes`: any data arrived. `opening`: the message began. `output`: `tokens` of text, reasoning or
   * a call arrived. `finish`: the reply is complete.
   */
  report(sign: 'bytes' | 'opening' | 'output' | 'finish', tokens?: number): void;
}
