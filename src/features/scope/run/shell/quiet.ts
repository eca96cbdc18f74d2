import type { Session } from '../../../../engine/session';
import { queue } from '../../../../platform/workspace/queue';
import type { OpenCommand } from '../../schema/jobs/state';

const queues = new WeakMap<Session, ReturnType<typeof queue>>();

/** Runs a task, and says whether an agent's command ran at the same time. */
export async function watchAgents<Result>(
  session: Session,
  task: () => Promise<Result>,
): Promise<{ result: Result; wasShared: boolean }> {
  let wasShared = agentsCommands(session).length > 0;
  const unsubscribe = session.subscribe(() => (wasShared ||= agentsCommands(session).length > 0));
  const result = await task().finally(unsubscribe);
  return { result, wasShared };
}

/** Runs a task once the commands that agents wait for have ended, and holds back their new ones until it is over. */
export function withoutAgents<Result>(session: Session, task: () => Promise<Result>): Promise<Result> {
  return inOrder(session, async () => {
    const isQuiet = (): boolean => agentsCommands(session).every(({ job, isOrphan }) => job ?? isOrphan);
    let unsubscribe = (): void => undefined;
    if (!isQuiet()) await new Promise<void>((wake) => (unsubscribe = session.subscribe(() => isQuiet() && wake())));
    unsubscribe();
    return task();
  });
}

/** Starts an agent's command through `start`, after any task of `withoutAgents` has ended. */
export function inOrder<Result>(session: Session, start: () => Promise<Result>): Promise<Result> {
  const enqueue = queues.get(session) ?? queue();
  queues.set(session, enqueue);
  return enqueue(start);
}

function agentsCommands({ mission }: Session): OpenCommand[] {
  return [...mission.jobs.openCommands.values()].filter(({ by }) => by === 'development' || by === 'acceptance');
}
