import type { Clock } from './clock';
import type { Endpoint } from './endpoint';
import { Failure } from './failure';
import { BEFORE_FALLBACK_SECONDS, type ModelCall, ModelError } from './model';

/** An endpoint that has answered once is configured correctly, so its later failures are worth waiting out. */
export interface EndpointHistory {
  hasAnswered: boolean;
}

interface RetryPolicy {
  endpoint: Endpoint;
  history: EndpointHistory;
  outageSeconds: number;
  clock: Clock;
  /** Waits until an attempt can be made. */
  waitUntilAvailable?(call: ModelCall): Promise<void>;
}

/**
 * The failed attempts of one request. `waitedSeconds` sums pauses and silences rather than reading a clock, which would
 * include a laptop's sleep. It counts at most a minute of each wait that the service asked for; `askedSeconds` counts
 * those in full.
 */
interface Outage {
  failures: Failure[];
  waitedSeconds: number;
  askedSeconds: number;
}

const FIRST_WAIT_SECONDS = 0.5;
const LONGEST_WAIT_SECONDS = 60;
const LONGEST_RESET_SECONDS = 12 * 3600;
const FEW_ATTEMPTS = 3;
const SEVERAL_ATTEMPTS = 6;
/** Closed VS Code windows are retried for free this many times. More suggests that the request is crashing them. */
const FREE_DISCONNECTS = 10;

/** Repeats `attempt` with exponential backoff until it succeeds, or throws a `ModelError` when retrying cannot help. */
export async function withRetries<T>(attempt: () => Promise<T>, policy: RetryPolicy, call: ModelCall): Promise<T> {
  const outage: Outage = { failures: [], waitedSeconds: 0, askedSeconds: 0 };
  let disconnects = 0;
  for (;;) {
    call.signal.throwIfAborted();
    await policy.waitUntilAvailable?.(call);
    await call.beforeAttempt?.();
    try {
      const result = await attempt();
      policy.history.hasAnswered = true;
      return result;
    } catch (failure) {
      call.signal.throwIfAborted();
      if (!(failure instanceof Failure)) throw failure;
      if (failure.kind === 'slept' || (failure.kind === 'disconnected' && ++disconnects <= FREE_DISCONNECTS)) continue;
      const { silentSeconds = 0, retryAfterSeconds = 0 } = failure.details;
      outage.failures.push(failure);
      outage.waitedSeconds += silentSeconds;
      outage.askedSeconds += retryAfterSeconds;
      const error = reasonToStop(failure, outage, policy, call);
      if (error) throw error;

      const backOff = Math.min(FIRST_WAIT_SECONDS * 2 ** (outage.failures.length - 1), LONGEST_WAIT_SECONDS);
      const waitSeconds = Math.max(backOff, retryAfterSeconds);
      outage.waitedSeconds += Math.min(waitSeconds, LONGEST_WAIT_SECONDS);
      const isLimit = failure.kind === 'throttled' || retryAfterSeconds > 0;
      call.onRetry({ reason: failure.message, waitSeconds, isLimit });
      await policy.clock.sleep(waitSeconds, call.signal).catch(() => call.signal.throwIfAborted());
    }
  }
}

function reasonToStop(
  failure: Failure,
  outage: Outage,
  policy: RetryPolicy,
  { isOptional, hasFallback }: ModelCall,
): ModelError | undefined {
  const { kind, message, details } = failure;
  const { hasAnswered } = policy.history;
  // If the address has worked before, the error comes from a captive portal or a restarting gateway, and will pass.
  const isIntercepted = hasAnswered && details.fault === 'address';
  if ((kind === 'configuration' && !isIntercepted) || kind === 'quota' || kind === 'overflow')
    return new ModelError(kind, message, details);
  if (kind === 'rejected' || kind === 'filtered') return new ModelError('configuration', message, details);

  const alike = outage.failures.filter((earlier) => earlier.kind === kind).length;
  if (kind === 'unreachable' && !hasAnswered && alike >= FEW_ATTEMPTS)
    return new ModelError(hasFallback ? 'unavailable' : 'configuration', message, details);

  const maxWaitSeconds = hasFallback ? BEFORE_FALLBACK_SECONDS : Infinity;
  const asked = details.retryAfterSeconds ?? 0;
  if (outage.askedSeconds > Math.min(maxWaitSeconds, isOptional ? LONGEST_WAIT_SECONDS : LONGEST_RESET_SECONDS)) {
    return new ModelError(
      'unavailable',
      `${message} It asks for a wait of ${Math.ceil(asked / 60)} minutes. Try again then.`,
    );
  }

  const attempts = outage.failures.length;
  // A few attempts are always made, since one long silence can use up the whole time limit.
  const isOutOfTime =
    outage.waitedSeconds >= Math.min(maxWaitSeconds, policy.outageSeconds) && attempts >= FEW_ATTEMPTS;
  const isOutOfAttempts =
    (isOptional && attempts >= FEW_ATTEMPTS) ||
    (kind === 'runaway' ? alike >= FEW_ATTEMPTS : kind === 'transient' && !hasAnswered && alike >= SEVERAL_ATTEMPTS);
  if (!isOutOfTime && !isOutOfAttempts) return undefined;
  const { model, address } = policy.endpoint;
  return new ModelError(
    'unavailable',
    `"${model}" at ${address} gave no reply in ${attempts} attempts. ${message} Try again when the service has recovered.`,
  );
}
