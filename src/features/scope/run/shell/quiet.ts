import type { Session } from '../../../../engine/session';
import { queue } from '../../../../platform/workspace/queue';
import { within } from '../../../../platform/workspace/timeout';
import type { OpenCommand } from '../../schema/jobs/state';

const queues = new WeakMap<Session, ReturnType<typeof queue>>();

/** A run of tests in a clean checkout. */
interface WatchedRun {
  wasShared: boolean;
  ended: Promise<unknown>;
}

const watchedRuns = new WeakMap<Session, Set<WatchedRun>>();

/** Runs tests in a clean checkout, and says whether other such tests, or an agent's or a hook's command, ran meanwhile. */
export async function watchOthers<Result>(
  session: Session,
  task: () => Promise<Result>,
): Promise<{ result: Result; wasShared: boolean }> {
  const runs = watchedRuns.get(session) ?? new Set();
  watchedRuns.set(session, runs);
  const run = await inOrder(session, () => {
    for (const other of runs) other.wasShared = true;
    const started = { wasShared: runs.size + otherCommands(session).length > 0, ended: task() };
    runs.add(started);
    return Promise.resolve(started);
  });
  const unsubscribe = session.subscribe(() => (run.wasShared ||= otherCommands(session).length > 0));
  try {
    return { result: await run.ended, wasShared: run.wasShared };
  } finally {
    unsubscribe();
    runs.delete(run);
  }
}

/** Runs a task once all that `watchOthers` looks for has ended, background jobs too, and holds back any more meanwhile. */
export async function withoutOthers<Result>(
  session: Session,
  task: () => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  for (;;) {
    // A job, such as a server, may last until its agent has finished, so no command is held back meanwhile.
    await untilEvery(session, ({ job }) => !job, signal);
    const done = await inOrder(session, async () => {
      const runs = [...(watchedRuns.get(session) ?? [])];
      await within(Infinity, Promise.allSettled(runs.map(({ ended }) => ended)), signal);
      await untilEvery(session, ({ job }) => job !== undefined, signal);
      return otherCommands(session).length === 0 && { result: await task() };
    });
    if (done) return done.result;
  }
}

/** Starts a command through `start`, after any task of `withoutOthers` has ended. */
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
