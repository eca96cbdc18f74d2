import type { AssistantMessage, Effort, Message, Prefix, Usage } from '../../core/conversation';
import type { ModelProblem } from '../../core/models/model-test';

/** A language model, independent of its provider and protocol. */
export interface Model {
  readonly name: string;
  /** Whether this is one of VS Code's own models, whose quota is counted in requests. */
  readonly isEditorModel?: boolean;
  /** Returns one complete reply, retrying as needed. Rejects with a `ModelError`, or with the signal's reason. */
  complete(request: ModelRequest, call: ModelCall): Promise<Reply>;
  /**
   * Returns the context window in tokens, if the server has reported it. The first call asks a server that supports it.
   */
  window(): Promise<number | undefined>;
}

export interface ModelRequest extends Prefix {
  messages: readonly Message[];
  /** The reasoning effort. It is dropped from the request if the model rejects it. */
  effort?: Effort;
  /** The owner's limit on the reply. It is lowered if the model says that it has a smaller one. */
  outputTokens?: number;
}

/** How long to wait out an outage or a rate limit before switching to a fallback model. */
export const BEFORE_FALLBACK_SECONDS = 120;

export interface ModelCall {
  signal: AbortSignal;
  /** The caller can do without the reply, so retries stop early. */
  isOptional?: boolean;
  /** Another model can take over, so retries stop after `BEFORE_FALLBACK_SECONDS`. */
  hasFallback?: boolean;
  /** Called before each attempt. It may delay the attempt, or cancel the call by throwing. */
  beforeAttempt?(): Promise<void>;
  /** Called with the estimated size of each piece of the reply as it streams. */
  onOutput?(tokens: number): void;
  /** Called before each wait for a retry. `isLimit` means that the service wants no requests during the wait. */
  onRetry(retry: { reason: string; waitSeconds: number; isLimit: boolean }): void;
  /** Called when the model has replied only after images were left out. With `takesNone`, it gets no more of them. */
  onImagesRefused?(refusal: { reason: string; takesNone: boolean }): void;
  /** Called when the model needs a VS Code window and none offers it. Without this callback, the call fails at once. */
  onWait?(reason: string): void;
}

export interface Reply {
  /** The ids of the message's calls are unique in the conversation. A reply that was cut off has no calls. */
  message: AssistantMessage;
  /** `length`: cut off at the output limit. `filtered`: stopped by the provider's moderation. */
  finish: 'complete' | 'length' | 'filtered';
  usage: Usage;
}

/**
 * - `configuration`: a wrong key, model or address, or a request that this endpoint will never take.
 * - `quota`: the credit or the quota is used up.
 * - `overflow`: the conversation does not fit the model's window.
 * - `unavailable`: the service kept failing until the retries ran out.
 */
export type ModelErrorKind = 'configuration' | 'quota' | 'overflow' | 'unavailable';

export type Diagnosis = Pick<ModelProblem, 'fault' | 'said'>;

/** A request that has failed for good. The message tells the owner what to do, and never contains the API key. */
export class ModelError extends Error {
  override readonly name = 'ModelError';
  readonly diagnosis: Diagnosis;

  constructor(
    readonly kind: ModelErrorKind,
    message: string,
    { fault, said }: Diagnosis = {},
  ) {
    super(message);
    this.diagnosis = { fault, said };
  }
}
