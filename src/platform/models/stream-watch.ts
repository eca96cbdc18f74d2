import type { Options } from '../../core/options';
import type { Clock } from './clock';
import { Failure } from './failure';
import type { ModelCall } from './model';
import type { StreamWatch } from './provider-adapter';

export type StreamLimits = Pick<Options, 'streamIdleSeconds' | 'firstByteSeconds'>;

type Watcher = <T>(call: ModelCall, attempt: (watch: StreamWatch) => Promise<T>) => Promise<T>;

/**
 * The state of one stream. Times are in seconds and counted in ticks, so that a laptop's sleep is not seen as a stall.
 */
interface Progress {
  phase: 'waiting' | 'writing' | 'finished';
  /** The server has begun its message, so it has finished reading the prompt. */
  isOpened?: boolean;
  sinceBytes: number;
  sinceOutput: number;
  writing: number;
}

/** Keep-alives show that the connection works but not that the model does, so they only multiply the idle limit. */
const KEEP_ALIVE_FACTOR = 4;
/** Multiplies the idle limit before the first output, since a model may think after it begins its message. */
const OPENED_FACTOR = 3;
/** How long to wait for the token counts after a reply is complete. */
const USAGE_SECONDS = 5;
const LONGEST_REPLY_SECONDS = 3600;
/** A tick that is this late shows that the machine slept, which a connection seldom survives. */
const SLEEP_MS = 60_000;

/** Returns a function that runs one model's attempts, and aborts those that stall. */
export function streamWatcher({ streamIdleSeconds, firstByteSeconds }: StreamLimits, clock: Clock): Watcher {
  const tickSeconds = Math.min(1, streamIdleSeconds / 4, firstByteSeconds / 4);
  // Some servers are silent while they write a tool call, and would time out at the same place every time. So each
  // stall doubles the request's idle limit, and the model keeps the higher limit if the reply needed it.
  let usualSeconds = streamIdleSeconds;
  const doubled = new WeakMap<ModelCall, number>();

  function stallOf(progress: Progress, idleSeconds: number, onIdle?: () => void): Failure | undefined {
    const { phase, isOpened, sinceBytes, sinceOutput, writing } = progress;
    const silence = (message: string): Failure => new Failure('transient', message, { silentSeconds: sinceOutput });
    const stall = (limit: number): Failure => {
      onIdle?.();
      return silence(`The reply stalled for ${limit} s.`);
    };
    if (phase === 'waiting') {
      if (isOpened && sinceBytes > idleSeconds * OPENED_FACTOR) return stall(idleSeconds * OPENED_FACTOR);
      return sinceOutput > firstByteSeconds ? silence(`No reply began within ${firstByteSeconds} s.`) : undefined;
    }
    if (phase === 'finished') {
      return sinceOutput > Math.min(USAGE_SECONDS, idleSeconds) ? silence('The stream was left open.') : undefined;
    }
    if (writing > Math.max(LONGEST_REPLY_SECONDS, firstByteSeconds)) {
      return new Failure('runaway', `The reply had not ended after ${Math.round(writing / 60)} minutes.`);
    }
    const limit = sinceBytes > idleSeconds ? idleSeconds : idleSeconds * KEEP_ALIVE_FACTOR;
    return sinceOutput > limit ? stall(limit) : undefined;
  }

  return async (call, attempt) => {
    const { signal } = call;
    signal.throwIfAborted();
    const controller = new AbortController();
    const progress: Progress = { phase: 'waiting', sinceBytes: 0, sinceOutput: 0, writing: 0 };
    const idleSeconds = Math.max(usualSeconds, doubled.get(call) ?? 0);
    let isNeeded = false;
    const cancel = (): void => controller.abort(signal.reason);
    signal.addEventListener('abort', cancel);
    let tickedAt = clock.now();
    const noticeSleep = (): void => {
      if (clock.now() - tickedAt > SLEEP_MS) controller.abort(new Failure('slept', 'The machine slept.'));
      tickedAt = clock.now();
    };
    const report: StreamWatch['report'] = (sign, tokens) => {
      note(progress, sign);
      if (tokens) call.onOutput?.(tokens);
    };
    const stopTicking = clock.every(tickSeconds, () => {
      noticeSleep();
      advance(progress, tickSeconds);
      stallOf(progress, usualSeconds, () => (isNeeded = true));
      const stall =
        !controller.signal.aborted && stallOf(progress, idleSeconds, () => doubled.set(call, 2 * idleSeconds));
      if (stall) controller.abort(stall);
    });
    try {
      const result = await attempt({ signal: controller.signal, report });
      signal.throwIfAborted();
      if (isNeeded) usualSeconds = Math.max(usualSeconds, idleSeconds);
      return result;
    } catch (error) {
      noticeSleep();
      // Aborting closes the connection. A signal keeps its first reason, so a stall is reported, not the error it
      // caused.
      controller.abort(error);
      throw controller.signal.reason;
    } finally {
      stopTicking();
      signal.removeEventListener('abort', cancel);
    }
  };
}

function advance(progress: Progress, seconds: number): void {
  progress.sinceBytes += seconds;
  progress.sinceOutput += seconds;
  if (progress.phase !== 'waiting') progress.writing += seconds;
}

function note(progress: Progress, sign: Parameters<StreamWatch['report']>[0]): void {
  progress.sinceBytes = 0;
  if (sign === 'opening') progress.isOpened = true;
  if (sign === 'bytes' || sign === 'opening' || (sign === 'finish' && progress.phase === 'finished')) return;
  progress.sinceOutput = 0;
  progress.phase = sign === 'output' ? 'writing' : 'finished';
}
