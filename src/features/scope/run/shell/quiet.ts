import type { Session } from '../../../../engine/session';
import { queue } from '../../../../platform/workspace/queue';
import { within } from '../../../../platform/workspace/timeout';
import type { OpenCommand } from '../../schema/jobs/state';

const queues = new WeakMap<Session, ReturnType<typeof queue>>();

/** Runs a task in the clean checkout, and says whether a command of an agent or a hook ran at the same time. */
export async function watchAgents<Result>(
  session: Session,
  task: () => Promise<Result>,
): Promise<{ result: Result; wasShared: boolean }> {
  let wasShared = otherCommands(session).length > 0;
  const unsubscribe = session.subscribe(() => (wasShared ||= otherCommands(session).length > 0));
  const result = await task().finally(unsubscribe);
  return { result, wasShared };
}

/** Runs a task once the commands and jobs of agents and hooks have ended, and holds back new ones until it is over. */
export async function withoutAgents<Result>(
  session: Session,
  task: () => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  for (;;) {
    // A job, such as a server, may last until its agent has finished, so no command is held back meanwhile.
    await untilEvery(session, ({ job }) => !job, signal);
    const done = await inOrder(session, async () => {
      await untilEvery(session, ({ job }) => job !== undefined, signal);
      return otherCommands(session).length === 0 && { result: await task() };
    });
    if (done) return done.result;
  }
}

/** Starts a command through `start`, after any task of `withoutAgents` has ended. */
export function inOrder<Result>(session: Session, start: () => Promise<Result>): Promise<Result> {
  const enqueue = queues.get(session) ?? queue();
  queues.set(session, enqueue);
  return enqueue(start);
}

async function untilEvery(session: Session, test: (each: OpenCommand) => boolean, signal: AbortSignal): Promise<void> {
  const isMet = (): boolean => otherCommands(session).every(test);
  let unsubscribe = (): void => undefined;
  if (!isMet()) {
    const met = new Promise<void>((wake) => (unsubscribe = session.subscribe(() => isMet() && wake())));
    await within(Infinity, met, signal).finally(unsubscribe);
  }
  signal.throwIfAborted();
}

/** Master's commands are left out, since Master itself waits for the rehearsal. */
function otherCommands({ mission }: Session): OpenCommand[] {
  return [...mission.jobs.openCommands.values()].filter(({ by, isOrphan }) => by !== 'master' && !isOrphan);
}
