import type { Diagnosis, ModelErrorKind } from './model';

/**
 * Why an attempt failed. Besides the kinds of `ModelError`, which end a request at once, there are:
 * - `unreachable`: no connection could be made.
 * - `transient`: a server's error, or a stream that was cut, silent or malformed.
 * - `throttled`: a rate limit.
 * - `slept`: the machine slept during the attempt, which does not count as a failed one.
 * - `disconnected`: the VS Code window closed during the attempt, which usually does not count either.
 * - `runaway`: a reply that would not end.
 * - `rejected`: the request was refused, perhaps only because of its format.
 * - `filtered`: the provider's moderation refused it.
 */
export type FailureKind =
  | Exclude<ModelErrorKind, 'unavailable'>
  | 'unreachable'
  | 'transient'
  | 'throttled'
  | 'slept'
  | 'disconnected'
  | 'runaway'
  | 'rejected'
  | 'filtered';

interface FailureDetails extends Diagnosis {
  /** The provider's full error text. Search it but never show it, since it may contain the API key. */
  providerError?: string;
  retryAfterSeconds?: number;
  /** How long the attempt waited without output before it gave up. */
  silentSeconds?: number;
}

/** Why one attempt gave no reply. The message is one or more sentences for the owner. */
export class Failure extends Error {
  override readonly name = 'Failure';

  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
  }
}
