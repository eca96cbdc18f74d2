import { setTimeout as sleep } from 'node:timers/promises';
import { assertDefined } from '../../../core/mission';
import type { Session } from '../../../engine/session';
import { backoffSeconds, Offline } from '../schema/machine';

/** Limits the reasons recorded for one outage. A reason that contains a port or a time differs at every attempt. */
const MAX_REASONS = 5;

/** Reconnects until the machine answers. Throws errors that waiting cannot fix, such as a wrong version. */
export async function reach(session: Session, signal: AbortSignal): Promise<void> {
  const link = assertDefined(session.provider.link, 'link to a machine');
  const reasons = new Set([session.mission.remote.offline?.reason]);
  for (let attempt = 0; ; attempt++) {
    await sleep(backoffSeconds(attempt) * 1000, undefined, { signal });
    try {
      await link.reconnect(signal);
      return session.record({ type: 'machine_reached', machine: link.name });
    } catch (error) {
      if (!(error instanceof Offline)) throw error;
      if (reasons.has(error.reason) || reasons.size >= MAX_REASONS) continue;
      reasons.add(error.reason);
      session.record({ type: 'machine_lost', machine: link.name, reason: error.reason });
    }
  }
}

/**
 * Runs `begin`, and whenever the machine is offline waits for it and starts over. Returns undefined if the mission
 * halts or the signal aborts first. Also records later lost connections as events, which the reconciler then handles.
 */
export async function onceReached<Result>(
  session: Session,
  begin: () => Promise<Result>,
  signal: AbortSignal,
): Promise<Result | undefined> {
  const { mission, provider } = session;
  const { link } = provider;
  if (!link) return begin();
  const lost = (reason: string): void => session.record({ type: 'machine_lost', machine: link.name, reason });
  link.onLost = lost;
  const halted = new AbortController();
  const unsubscribe = session.subscribe(() => mission.halt && halted.abort());
  const until = AbortSignal.any([signal, halted.signal]);
  try {
    for (;;) {
      const outcome = await begin().catch((error: unknown) =>
        error instanceof Offline ? error : Promise.reject(error as Error),
      );
      if (!(outcome instanceof Offline)) return outcome;
      if (mission.remote.offline?.reason !== outcome.reason) lost(outcome.reason);
      await reach(session, until);
    }
  } catch (error) {
    if (until.aborted) return undefined;
    throw error;
  } finally {
    unsubscribe();
  }
}
