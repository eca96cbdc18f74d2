import type { AssistantMessage, Effort, Message, Prefix, Usage } from '../../core/conversation';
import type { ModelProblem } from '../../core/models/model-test';

/** A model behind any wire. */
export interface Model {
  readonly name: string;
  /** One of the editor's own models, whose quota is in requests. */
  readonly isEditors?: boolean;
  /** One whole reply, after as many attempts as it takes. Rejects with a ModelError, or with the signal's reason. */
  complete(request: ModelRequest, call: ModelCall): Promise<Reply>;
  /** Its real window in tokens, as far as its server has told. The first call asks one that is known to tell. */
  window(): Promise<number | undefined>;
}

export interface ModelRequest extends Prefix {
  messages: readonly Message[];
  /** Left out if the model refuses it. */
  effort?: Effort;
}

/** How long an outage or a limit is waited out for a model that has a fallback. */
export const BEFORE_FALLBACK_SECONDS = 120;

export interface ModelCall {
  signal: AbortSignal;
  /** The caller can do without the reply, so an outage is not waited out for it. */
  isOptional?: boolean;
  /** Another model can take over. */
  hasFallback?: boolean;
  /** May hold an attempt back, or refuse it by throwing. */
  beforeAttempt?(): Promise<void>;
  /** Told the estimated size of each piece of a reply as it streams. */
  onOutput?(tokens: number): void;
  /** Called before each wait for another attempt. `isLimit`: the service wants no requests meanwhile. */
  onRetry(retry: { reason: string; waitSeconds: number; isLimit: boolean }): void;
  /** Called when no attempt can be made until a window of the editor opens. Without it, nothing is waited for. */
  onWait?(reason: string): void;
}

export interface Reply {
  /** Its calls have ids that are unique in the conversation. A reply that was cut off has no calls. */
  message: AssistantMessage;
  /** `length`: cut off at the output limit. `filtered`: stopped by the provider's moderation. */
  finish: 'complete' | 'length' | 'filtered';
  usage: Usage;
}

/**
 * - `configuration`: a wrong key, model or address, or a request that this endpoint will never take.
 * - `quota`: the money or the allowance is gone.
 * - `overflow`: the conversation does not fit the model's window.
 * - `unavailable`: it kept failing for as long as we were willing to wait.
 */
export type ModelErrorKind = 'configuration' | 'quota' | 'overflow' | 'unavailable';

export type Diagnosis = Pick<ModelProblem, 'fault' | 'said'>;

/** The message is for the owner, says what to do, and never holds the key. */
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
