import { apply, fold } from '../../src/app/fold';
import { Event } from '../../src/core/events';

const ids = ['a', 'b', 'c'];
const lists = { dependsOn: [], preconditions: [], expectedBehavior: [], verificationSteps: [] };
const plan = {
  goal: { title: 'Goal', text: 'Goal', scope: { allow: [], forbid: [] } },
  contract: { text: '', assertions: ids.map((id) => ({ id, title: id, description: '', check: 'check' })) },
  features: ids.map((id) => ({ id, milestone: 'm1', description: id, fulfills: [id], status: 'pending', ...lists })),
  project: { commands: {}, services: [] },
};

export const APPROVED = { type: 'plan_approved', plan, unattended: false };
export const RUNNER = {
  type: 'runner_started',
  pid: 1,
  models: { master: 'm', development: 'm', acceptance: 'm' },
  sandbox: null,
  ignoresCase: false,
  browser: null,
};
export const TOOL = { type: 'tool_called', role: 'development', tool: 'write', subject: '' };
export const begun = (feature) => ({ type: 'slice_started', id: feature, feature, snapshot: 'tree' });
export const finished = (slice) => ({
  type: 'slice_finished',
  slice,
  outcome: 'done',
  summary: '',
  snapshot: 'tree',
  changes: [],
  ignored: [],
  failures: [],
});

/** A mission of three features in memory. `play` takes events, and numbers for the seconds that pass between them. */
export function timedJournal(options = {}) {
  let [seq, now] = [0, 0];
  const stamp = (event) => Event.parse({ ...event, seq: ++seq, at: new Date(now).toISOString() });
  const start = { type: 'mission_started', id: 'm', worktree: '', timings: { check: 10 }, plan, options };
  const mission = fold([stamp(start)]);
  const play = (...steps) => {
    for (const step of steps) {
      if (typeof step === 'number') now += step * 1000;
      else apply(mission, stamp(step));
    }
  };
  return { mission, play, now: () => now };
}
