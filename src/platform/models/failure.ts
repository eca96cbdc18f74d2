import type { Diagnosis, ModelErrorKind } from './model';

/**
 * Beside the kinds that end a request at once:
 * - `unreachable`: no connection could be made.
 * - `transient`: a server's error, or a stream that was cut, silent or malformed.
 * - `throttled`: a rate limit.
 * - `slept`: the machine slept meanwhile, which is nobody's fault.
 * - `left`: the editor's window closed meanwhile, which is nobody's fault either.
 * - `runaway`: a reply that would not end.
 * - `rejected`: the request was refused, perhaps only for its spelling.
 * - `filtered`: the provider's moderation refused it.
 */
export type FailureKind =
  | Exclude<ModelErrorKind, 'unavailable'>
  | 'unreachable'
  | 'transient'
  | 'throttled'
  | 'slept'
  | 'left'
  | 'runaway'
  | 'rejected'
  | 'filtered';

interface Particulars extends Diagnosis {
  /** The provider's whole complaint, to be searched and never shown: it may hold the key. */
  providerError?: string;
  retryAfterSeconds?: number;
  /** How long the attempt waited in vain. */
  silentSeconds?: number;
}

/** Why one attempt gave no reply. The message is one or more sentences for the owner. */
export class Failure extends Error {
  override readonly name = 'Failure';

  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly particulars: Particulars = {},
  ) {
    super(message);
  }
}
