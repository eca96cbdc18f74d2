import type { Session } from './session';

/** Resolves when the session records its next event. Rejects with the signal's reason if it aborts first. */
export async function nextEvent(session: Session, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await new Promise<void>((resolve) => {
    const end = (): void => {
      unsubscribe();
      signal.removeEventListener('abort', end);
      resolve();
    };
    const unsubscribe = session.subscribe(end);
    signal.addEventListener('abort', end);
  });
  signal.throwIfAborted();
}
