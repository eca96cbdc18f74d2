import assert from 'node:assert/strict';
import { APPROVED, begun, finished, timedJournal, TOOL } from '../../../../test/support/timed-journal';
import { dueHooks } from '../model/due';

const changed = (...paths) => ({ type: 'files_changed', paths });
const paused = (cause) => ({ type: 'mission_paused', reason: cause, cause });
const BLOCKED = { type: 'mission_blocked', reason: 'Stuck.' };
const STOPPED = { type: 'mission_stopped', reason: 'Stopped.' };
const RESUMED = { type: 'mission_resumed' };
const ASKED = { type: 'command_asked', by: 'development', command: 'make', prefixes: [] };

function hooked(moments, { paths = [], yes = false } = {}) {
  const journal = timedJournal({ yes, hooks: moments.map((on) => ({ on, name: on, run: on, paths })) });
  const { mission, play, now } = journal;
  const due = () => dueHooks(mission, now()).map((id) => mission.hooks.pendingRuns.find((each) => each.id === id));
  /** Runs what is due, while these events happen, and gives it. */
  const run = (...meanwhile) =>
    due().map(({ id, hook: { on, name }, trigger }) => {
      const ending = { type: 'hook_finished', id, name, on, passed: true, seconds: 0, ending: '' };
      play({ type: 'hook_started', id, name, on }, ...meanwhile, ending);
      return trigger.paths ?? on;
    });
  return { mission, play, run };
}

describe('due hooks', () => {
  it('tell nobody of a mission that acts ahead', () => {
    const runsOf = (isAhead) => {
      const { mission, play, run } = hooked(['owner', 'end']);
      mission.threads.origin = { isAhead };
      play(APPROVED, BLOCKED);
      const first = run();
      play(STOPPED);
      return [...first, ...run()];
    };
    assert.deepEqual([runsOf(false), runsOf(true)], [['owner', 'end'], []]);
  });

  it('wait for the code to rest, and then run once for all the changes to their paths', () => {
    const { play, run } = hooked(['change'], { paths: ['*.ts', '!dist'] });
    play(APPROVED, begun('a'), TOOL, changed('src/a.ts'), 1.5, changed('b.ts', 'b.md', 'dist/b.ts'), 1.5);
    assert.deepEqual(run(), []);
    play(changed('c.md'), 0.5);
    assert.deepEqual([run(), run()], [[['src/a.ts', 'b.ts']], []]);
  });

  it('do not set themselves off while Development does nothing', () => {
    const { play, run } = hooked(['change']);
    play(APPROVED, begun('a'), TOOL, changed('a'), 2);
    run(changed('stamp'));
    play(600);
    assert.deepEqual(run(), []);
  });

  it('run one at a time at a handoff, a queued one first', () => {
    const { play, run } = hooked(['slice', 'change']);
    play(APPROVED, begun('a'), changed('old'), 2, TOOL, 2);
    run();
    play(TOOL, changed('new'), { type: 'hooks_requested', slice: 'a' });
    assert.deepEqual([run(), run(changed('old')), run()], [[['new']], [['old', 'new']], []]);
  });

  const calls = {
    'nothing before the plan is approved': [[{ type: 'plan_proposed', summary: '' }, BLOCKED, STOPPED], []],
    'the owner for a question, once': [[APPROVED, ASKED, TOOL], ['owner']],
    'nobody for a question that --yes answers': [[APPROVED, ASKED], [], { yes: true }],
    'the owner once for two budgets at the same time': [[APPROVED, paused('budget'), paused('budget')], ['owner']],
    'the owner for a stuck feature while others go on': [
      [APPROVED, begun('a'), { ...finished('a'), outcome: 'blocked' }, begun('b'), finished('b'), begun('c')],
      ['owner'],
    ],
    'the owner when blocked': [[APPROVED, BLOCKED], ['owner']],
    "nobody for the owner's own pause": [[APPROVED, paused('owner')], []],
    'the end for a stop': [[APPROVED, STOPPED], ['end']],
    'nobody for a stop that is over before a runner comes': [[APPROVED, STOPPED, RESUMED], []],
  };
  for (const [name, [events, moments, options]] of Object.entries(calls)) {
    it(`call ${name}`, () => {
      const { play, run } = hooked(['owner', 'end'], options);
      play(...events);
      assert.deepEqual([run(), run()], [moments, []]);
    });
  }
});
