import { messageOf } from '../../../lib/user-error';
import { notifyOverlaps } from '../client/routed-mission';
import { dueSteps, type Step } from '../model/due-steps';
import type { RouterContext } from './router-context';
import { routeByModel } from './steps/route-by-model';
import { send } from './steps/send';
import { runTaskStep } from './steps/task';

const TICK_MS = 200;
const OVERLAPS_MS = 2000;

/**
 * The router's main loop: starts the due steps after every event and on a timer, until the signal aborts. If a step
 * throws, the loop ends with that error.
 */
export async function reconcile(context: RouterContext, onEvent: (listener: () => void) => void): Promise<void> {
  const underWay = new Map<Step, Promise<unknown>>();
  const ended: Step[] = [];
  const failures: unknown[] = [];
  let wake = (): void => undefined;
  let telling: Promise<unknown> | undefined;
  const timers = [
    setInterval(() => wake(), TICK_MS),
    setInterval(() => {
      telling ??= notifyOverlaps(context.watcher.missions)
        .catch((error: unknown) => context.warn(`Missions could not be told that they overlap. ${messageOf(error)}`))
        .finally(() => (telling = undefined));
    }, OVERLAPS_MS),
  ];
  onEvent(() => wake());
  try {
    while (!context.signal.aborted && failures.length === 0) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      // A finished step stays in `underWay` until now, so that the refresh below sees its effects before it can be due
      // again.
      for (const step of ended.splice(0)) underWay.delete(step);
      await context.watcher.refresh(context.input().router.tasks.values());
      for (const step of decideAll(context, [...underWay.keys()])) {
        const taken = runStep(context, step).catch((error: unknown) => failures.push(error));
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
function decideAll(context: RouterContext, underWay: Step[]): Exclude<Step, { kind: 'decide' }>[] {
  for (;;) {
    const steps = dueSteps(context.input(), underWay);
    const decided = steps.find((step) => step.kind === 'decide');
    if (!decided) return steps.filter((step) => step.kind !== 'decide');
    context.record({ type: 'trigger_decided', trigger: decided.trigger.id, decision: decided.decision });
  }
}

function runStep(context: RouterContext, step: Exclude<Step, { kind: 'decide' }>): Promise<void> {
  if (step.kind === 'route_by_model') return routeByModel(context, step.triggers);
  return step.kind === 'send' ? send(context, step.reply) : runTaskStep(context, step);
}
