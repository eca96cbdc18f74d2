import { authorize } from '../model/authority';
import { dueSteps } from '../model/due-steps';
import { applyToRouter } from '../model/fold';
import { RouterEvent } from '../schema/events';
import { DEFAULT_ROUTER_SETTINGS } from '../schema/settings';
import { emptyRouter } from '../schema/state';

export const rule = (more) => ({
  name: 'r',
  match: {},
  do: 'Fix it.',
  isAhead: false,
  scope: { allow: [], forbid: [] },
  ...more,
});

/** A router's state with no process around it. U1 is allowed, and U2 is not. */
export function routerFixture(settings = {}) {
  const input = {
    router: emptyRouter(),
    settings: { ...DEFAULT_ROUTER_SETTINGS, allow: ['slack:U1', 'github:u1'], ...settings },
    summaries: new Map(),
    now: Date.UTC(2026, 0, 5, 12),
  };
  const { router, summaries } = input;
  let seq = 0;
  function record(event) {
    applyToRouter(router, RouterEvent.parse({ seq: ++seq, at: new Date(input.now).toISOString(), ...event }));
  }

  /** Records what code decides, and gives the other steps that are due. */
  function due(underWay = []) {
    for (;;) {
      const steps = dueSteps(input, underWay);
      const step = steps.find(({ kind }) => kind === 'decide');
      if (!step) return steps;
      record({ type: 'trigger_decided', trigger: step.trigger.id, decision: step.decision });
    }
  }

  function comes(more) {
    const common = { source: 'slack', kind: 'message', place: 'C1', sender: 'U1', labels: [], addressed: true };
    record({
      type: 'trigger_taken',
      trigger: { ...common, key: `k${seq}`, thread: `slack:${seq}`, text: 'Text.', ...more },
    });
    due();
    return router.triggers.get(`T${router.triggers.size}`);
  }

  function judged(trigger, proposal) {
    record({
      type: 'trigger_decided',
      trigger: trigger.id,
      decision: authorize(input, trigger, { reason: 'So.', ...proposal }),
    });
    return trigger.decisions.at(-1);
  }

  function see(task, summary) {
    const usual = { status: 'running', hasRunner: true, isOffline: false, progress: '', hasReproduced: false };
    summaries.set(task.id, { ...usual, spent: { tokens: 0, cost: 0 }, returned: new Map(), ...summary });
  }

  function launch(task) {
    record({ type: 'task_launched', task: task.id, mission: `m-${task.id}` });
    for (const { id } of task.deliveries) record({ type: 'delivery_made', delivery: id });
    see(task, {});
    return task;
  }

  const queued = (more = {}) => router.tasks.get(judged(comes(more), { action: 'start' }).tasks[0]);
  return {
    input,
    router,
    record,
    due,
    comes,
    judged,
    see,
    launch,
    queued,
    running: (more = {}) => launch(queued(more)),
    /** The steps for tasks, as "kind task". */
    taskSteps: (underWay = []) => due(underWay).flatMap((step) => (step.task ? `${step.kind} ${step.task.id}` : [])),
    finish(task, mark = 'done:V1') {
      see(task, { status: 'done', hasRunner: false, mark });
      record({ type: 'branch_committed', task: task.id, mark, branch: 'b', commit: mark, isPushed: true });
      record({ type: 'task_reported', task: task.id, mark, text: 'Done.' });
    },
  };
}

/** What was last decided on a trigger, in a few words. */
export function fateOf({ decisions }) {
  const last = decisions.at(-1);
  return last ? [last.by, last.action.type, ...last.tasks].join(' ') : 'open';
}
