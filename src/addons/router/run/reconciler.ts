import { messageOf } from '../../../lib/user-error';
import { tellOverlaps } from '../client/routed-mission';
import { dueSteps, type Step } from '../model/due-steps';
import type { Post } from './post';
import { judge } from './steps/judge';
import { send } from './steps/send';
import { takeTaskStep } from './steps/task';

const TICK_MS = 200;
const OVERLAPS_MS = 2000;

/**
 * The router's main loop: starts the due steps after every event and on a timer, until the signal aborts. If a step
 * throws, the loop ends with that error.
 */
export async function reconcile(post: Post, onEvent: (listener: () => void) => void): Promise<void> {
  const underWay = new Map<Step, Promise<unknown>>();
  const ended: Step[] = [];
  const failures: unknown[] = [];
  let wake = (): void => undefined;
  let telling: Promise<unknown> | undefined;
  const timers = [
    setInterval(() => wake(), TICK_MS),
    setInterval(() => {
      telling ??= tellOverlaps(post.watcher.missions)
        .catch((error: unknown) => post.warn(`Missions could not be told that they overlap. ${messageOf(error)}`))
        .finally(() => (telling = undefined));
    }, OVERLAPS_MS),
  ];
  onEvent(() => wake());
  try {
    while (!post.signal.aborted && failures.length === 0) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      // A finished step stays in `underWay` until now, so that the refresh below sees its effects before it can be due
      // again.
      for (const step of ended.splice(0)) underWay.delete(step);
      await post.watcher.look(post.input().router.tasks.values());
      for (const step of decideAll(post, [...underWay.keys()])) {
        const taken = take(post, step).catch((error: unknown) => failures.push(error));
        underWay.set(
          step,
          taken.finally(() => (ended.push(step), wake())),
        );
      }
      await woken;
    }
  } finally {
    timers.forEach(clearInterval);
  }
  if (failures.length > 0) throw failures[0];
  await Promise.all([...underWay.values(), telling]);
}

/** Records every decision that code can make, and returns the steps that are due after that. */
function decideAll(post: Post, underWay: Step[]): Exclude<Step, { kind: 'decide' }>[] {
  for (;;) {
    const steps = dueSteps(post.input(), underWay);
    const decided = steps.find((step) => step.kind === 'decide');
    if (!decided) return steps.filter((step) => step.kind !== 'decide');
    post.record({ type: 'trigger_decided', trigger: decided.trigger.id, decision: decided.decision });
  }
}

function take(post: Post, step: Exclude<Step, { kind: 'decide' }>): Promise<void> {
  if (step.kind === 'judge') return judge(post, step.triggers);
  return step.kind === 'send' ? send(post, step.reply) : takeTaskStep(post, step);
}
