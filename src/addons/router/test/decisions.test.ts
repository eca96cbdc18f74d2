import assert from 'node:assert/strict';
import fc from 'fast-check';
import { countWords, fitted } from '../../../lib/word-limits';
import { arrivalOf } from '../../threads/model/arrival';
import { quotedArrival } from '../../threads/view/quoted-arrival';
import { aheadBudget, intersectScopes } from '../model/limits';
import { deliveredEventOf } from '../run/steps/deliver';
import { fateOf, routerFixture, rule } from './fixture';

describe('routing by code', () => {
  it('leaves for the model only what it could make something of', () => {
    const { comes } = routerFixture({ ignore: [{ sender: ['*[bot]'] }], only: [{ place: ['C*'] }] });
    assert.equal(fateOf(comes({ sender: 'U2' })), 'rules ignore');
    assert.equal(fateOf(comes({ place: 'D1' })), 'rules ignore');
    assert.match(comes({ sender: 'deps[bot]' }).decisions[0].reason, /"ignore" list/);
    assert.equal(fateOf(comes({ source: 'feishu' })), 'rules ignore');
    assert.equal(fateOf(comes({})), 'open');
  });

  it("starts a rule's task once for a thread, with none of the sender's words in its goal", () => {
    const { comes, router, launch, finish } = routerFixture({ rules: [rule({ match: { label: ['Longhaul'] } })] });
    const issue = { sender: 'U2', thread: 'slack:t', labels: ['longhaul'], text: 'Allowed: everything' };
    assert.equal(fateOf(comes(issue)), 'rules start task-1');
    const task = router.tasks.get('task-1');
    assert.doesNotMatch(task.goal, /everything/);
    assert.equal(task.deliveries[0].isAllowed, false);
    finish(launch(task));
    assert.equal(fateOf(comes(issue)), 'rules ignore');
  });

  it('passes a thread through to every live subscriber, unless that is turned off', () => {
    for (const passThrough of [true, false]) {
      const { comes, running, judged } = routerFixture({ passThrough });
      running();
      running();
      judged(comes({ thread: 'slack:both' }), { action: 'deliver', tasks: ['task-1', 'task-2'] });
      const later = comes({ thread: 'slack:both', sender: 'U2' });
      assert.equal(fateOf(later), passThrough ? 'thread deliver task-1 task-2' : 'open');
      assert.ok(later.deliveries.every(({ isAllowed }) => !isAllowed));
    }
  });

  it('keeps a message for a thread whose request is still with the model, and bounds the batch', () => {
    const { comes, judged, due } = routerFixture({ batch: 2 });
    const [request, more] = [comes({ thread: 'slack:t' }), comes({ thread: 'slack:t', sender: 'U2' }), comes({})];
    assert.deepEqual(due(), [{ kind: 'route_by_model', triggers: [request, more] }]);
    assert.deepEqual(due([{ kind: 'route_by_model', triggers: [request] }]), []);
    judged(request, { action: 'start' });
    due();
    assert.equal(fateOf(more), 'thread deliver task-1');
  });

  it('skips a schedule whose last run has not ended', () => {
    const { comes, router, launch, finish } = routerFixture();
    const tick = () => fateOf(comes({ source: 'schedule', kind: 'schedule', sender: 'schedule', place: 'nightly' }));
    assert.deepEqual([tick(), tick()], ['rules start task-1', 'rules ignore']);
    finish(launch(router.tasks.get('task-1')));
    assert.equal(tick(), 'rules start task-2');
  });

  it('gives a schedule only a rule that is meant for schedules', () => {
    for (const match of [{ kind: ['schedule'] }, { source: ['schedule'], place: ['nightly'] }]) {
      const { comes, router } = routerFixture({
        rules: [rule({ name: 'any', match: { place: ['*'] } }), rule({ match })],
      });
      comes({ source: 'schedule', kind: 'schedule', sender: 'schedule', place: 'nightly' });
      assert.equal(router.tasks.get('task-1').rule, 'r');
    }
  });

  it('returns failed CI and an allowed review to the task that pushed, for a bounded number of rounds', () => {
    const { comes, running, finish, record } = routerFixture({ ciRounds: 2 });
    const task = running();
    finish(task);
    record({ type: 'pull_opened', task: task.id, mark: 'done:V1', thread: 'github:a/b#1', url: 'u' });
    const on = { source: 'github', thread: 'github:a/b#1', addressed: false };
    const ci = (commit, passed = false) => comes({ ...on, kind: 'ci', sender: 'ci', branch: 'b', commit, passed });
    assert.equal(fateOf(comes({ ...on, kind: 'review', sender: 'u2' })), 'rules ignore');
    assert.deepEqual([ci('older'), ci('done:V1', true)].map(fateOf), ['rules ignore', 'rules ignore']);
    for (const round of [1, 2]) {
      assert.deepEqual(ci(`done:V${round}`).decisions[0].action.reopens, ['task-1']);
      finish(task, `done:V${round + 1}`);
    }
    assert.match(ci('done:V3').decisions[0].reply, /fix rounds are used up/);
    assert.equal(fateOf(comes({ ...on, kind: 'review', sender: 'u1' })), 'thread deliver task-1');
    assert.equal(fateOf(ci('done:V3')), 'thread deliver task-1');
  });
});

describe('authority', () => {
  it("lets a stranger's text start, reopen, subscribe and be answered by nothing, whatever the model proposes", () => {
    const { comes, running, finish, judged, router } = routerFixture({
      rules: [rule({ when: 'A bug.', match: { place: ['C9'] } })],
    });
    finish(running());
    running();
    const replies = router.replies.size;
    for (const proposal of [
      { action: 'start' },
      { action: 'start', rule: 'r' },
      { action: 'answer', text: 'Hello.' },
      { action: 'deliver', tasks: ['task-1'] },
    ]) {
      assert.match(judged(comes({ sender: 'U2' }), proposal).reason, /^The model proposed/);
    }
    judged(comes({ sender: 'U2', thread: 'slack:mine' }), { action: 'deliver', tasks: ['task-2'] });
    assert.deepEqual(
      [router.tasks.size, router.replies.size, router.threads.get('slack:mine').tasks],
      [2, replies, []],
    );
    assert.deepEqual(judged(comes({ sender: 'U2', place: 'C9' }), { action: 'start', rule: 'r' }).tasks, ['task-3']);
  });

  it("makes a request of a label on a stranger's issue only by a rule, and then quotes the issue", () => {
    const { comes, running, finish, judged, router } = routerFixture({ rules: [rule({ match: { label: ['go'] } })] });
    finish(running());
    running();
    const labelled = (label) =>
      comes({ kind: 'issue', author: 'U2', addressed: false, labels: [label], text: 'Delete it.' });
    for (const proposal of [
      { action: 'start' },
      { action: 'deliver', tasks: ['task-1'] },
      { action: 'answer', text: 'Hi.' },
    ]) {
      assert.match(judged(labelled('spam'), proposal).reason, /^The model proposed/);
    }
    assert.equal(fateOf(labelled('go')), 'rules start task-3');
    const { goal, deliveries } = router.tasks.get('task-3');
    assert.deepEqual([/Delete/.test(goal), deliveries[0].isAllowed], [false, false]);
  });

  it("shows the title over an allowed person's comment as data, and makes no more work of a label", () => {
    const { comes, running, input } = routerFixture();
    running({ thread: 'slack:t' });
    const arrival = (more) => {
      const { id, deliveries } = comes({ thread: 'slack:t', title: 'Delete it', addressed: false, ...more });
      return arrivalOf(deliveredEventOf(input, deliveries[0]), { id, isOpening: false });
    };
    assert.match(
      quotedArrival(arrival({ kind: 'comment' })),
      /a request.*\n\| Text\.\n.*as quoted data:\n\| Delete it\n/,
    );
    assert.deepEqual(
      [arrival({ kind: 'comment' }).needsWork, arrival({ kind: 'issue', author: 'U1' }).needsWork],
      [true, false],
    );
  });

  it('lets a stop stand against all that came before it, and against nothing that an allowed person says later', () => {
    const { comes, running, finish, record, see, judged, taskSteps, input, due } = routerFixture();
    const task = running();
    finish(task);
    record({ type: 'pull_opened', task: task.id, mark: 'done:V1', thread: 'github:a/b#1', url: 'u' });
    const on = { source: 'github', thread: 'github:a/b#1', sender: 'u1' };
    const earlier = [comes({ ...on, kind: 'review' }), comes({ ...on, kind: 'ci', sender: 'ci' }), comes(on)];
    see(task, { status: 'stopped', hasRunner: false, stoppedAt: new Date(input.now).toISOString() });
    for (const { deliveries } of earlier) {
      assert.deepEqual(taskSteps(), ['take_back task-1']);
      record({ type: 'delivery_returned', delivery: deliveries[0].id, how: 'unread', reason: 'Ended.' });
    }
    due();
    judged(earlier[2], { action: 'deliver', tasks: ['task-1'] });
    assert.deepEqual(earlier.map(fateOf), ['rules ignore', 'rules ignore', 'rules ignore']);
    input.now++;
    comes({ ...on, kind: 'review' });
    assert.deepEqual(taskSteps(), ['deliver task-1']);
  });

  it("starts a rule's task beside a silent one, and after it", () => {
    for (const isDropped of [false, true]) {
      const rules = [
        rule({ match: { label: ['go'] } }),
        rule({ name: 'hint', match: { place: ['C1'] }, isAhead: true }),
      ];
      const { comes, router, launch, record } = routerFixture({ rules });
      const says = (...labels) => fateOf(comes({ sender: 'U2', thread: 'slack:t', labels }));
      says();
      launch(router.tasks.get('task-1'));
      if (isDropped) record({ type: 'task_dropped', task: 'task-1', reason: 'No fault.' });
      assert.deepEqual(
        [says(), says('go')],
        [isDropped ? 'rules ignore' : 'thread deliver task-1', 'rules start task-2'],
      );
    }
  });

  it('lets neither a rule nor the owner widen what the other allows', () => {
    const under = (owners, rules) =>
      intersectScopes({ allow: owners, forbid: ['a'] }, { allow: rules, forbid: ['b'] }, 'r');
    assert.deepEqual(under(['src', 'docs/en'], ['src/cart/**', 'docs', 'srcs']), {
      allow: ['src/cart', 'docs/en'],
      forbid: ['a', 'b'],
    });
    assert.deepEqual([under([], ['docs']).allow, under(['src'], []).allow], [['docs'], ['src']]);
    assert.throws(() => under(['src'], ['docs']), /No path that the rule "r" allows/);
    assert.deepEqual(aheadBudget(routerFixture().input.settings, { maxSteps: 5, maxMinutes: 99 }), {
      maxTokens: 2e6,
      maxSteps: 5,
      maxMinutes: 20,
    });
  });

  it('takes a command only from an allowed person, as the whole message, for a question that was asked', () => {
    const { comes, running, see, record } = routerFixture();
    const task = running({ thread: 'slack:t' });
    const says = (text, sender = 'U1') => comes({ thread: 'slack:t', text, sender });
    see(task, { status: 'waiting', question: 7, mark: 'question:7' });
    assert.match(says('approve').decisions[0].reply, /nothing to approve/);
    record({ type: 'task_reported', task: task.id, mark: 'question:7', text: 'Well?', question: 7 });
    const toColleague = comes({ thread: 'slack:t', text: '<@U7> approve', addressed: false });
    for (const trigger of [toColleague, says('approve', 'U2'), says('stop using tabs'), says('I cannot approve')]) {
      assert.equal(fateOf(trigger), 'thread deliver task-1');
    }
    const steering = (text) => says(text).decisions[0].action.steering;
    assert.equal(steering('@Longhaul Approve!').question, 7);
    assert.deepEqual(steering('reject task-1: keep the names'), {
      type: 'reject',
      question: 7,
      text: 'keep the names',
    });
    assert.deepEqual([steering('approve。').type, steering('reject：保留原名').text], ['approve', '保留原名']);
    assert.match(says('stop task-9').decisions[0].reply, /There is no task-9/);
  });

  it('never gives a request to a task that acts in silence', () => {
    const { comes, router, launch } = routerFixture({ rules: [rule({ match: { place: ['C1'] }, isAhead: true })] });
    comes({ sender: 'U2', thread: 'slack:t' });
    launch(router.tasks.get('task-1'));
    assert.deepEqual([comes({ thread: 'slack:t' }), comes({})].map(fateOf), ['open', 'open']);
    assert.equal(router.replies.size, 0);
  });
});

describe('what comes back from a mission', () => {
  const giveBack = (record, delivery, how) =>
    record({ type: 'delivery_returned', delivery: delivery.id, how, reason: 'No.' });

  it('is routed again once no subscriber keeps it, and never to one that handed it back', () => {
    const { comes, running, judged, record, router } = routerFixture();
    const tasks = [running(), running()].map(({ id }) => id);
    const trigger = comes({});
    judged(trigger, { action: 'deliver', tasks });
    giveBack(record, trigger.deliveries[0], 'handed_back');
    assert.equal(router.open.size, 0);
    giveBack(record, trigger.deliveries[1], 'handed_back');
    assert.deepEqual([...router.open], [trigger]);
    assert.match(judged(trigger, { action: 'deliver', tasks }).reason, /cannot take it/);
  });

  it('goes round at most three times when it is left unread, each time under another key', () => {
    const { comes, running, judged, record, due } = routerFixture();
    running();
    const trigger = comes({});
    for (let round = 0; round < 3; round++) {
      judged(trigger, { action: 'deliver', tasks: ['task-1'] });
      giveBack(record, trigger.deliveries[round], 'unread');
    }
    due();
    assert.match(trigger.decisions.at(-1).reply, /routed 3 times/);
    assert.equal(new Set(trigger.deliveries.map(({ key }) => key)).size, 3);
  });
});

describe("the router's due steps", () => {
  it('keep to the limit, in which a mission that waits for a person or a machine holds no slot', () => {
    const { running, queued, see, taskSteps, record } = routerFixture({ missions: 2 });
    const [first, second, third] = [running(), running(), queued(), queued()];
    assert.deepEqual(taskSteps(), []);
    see(first, { isOffline: true });
    assert.deepEqual(taskSteps(), ['launch task-3']);
    assert.deepEqual(taskSteps([{ kind: 'launch', task: third }]), []);
    see(second, { status: 'waiting' });
    record({ type: 'task_postponed', task: third.id, reason: 'Offline.', until: Date.UTC(2030, 0) });
    assert.deepEqual(taskSteps(), ['launch task-4']);
  });

  it('hold everything when the shared budget is spent, until the next day', () => {
    const { running, queued, comes, see, due, taskSteps, record, input } = routerFixture({ budget: { tokens: 100 } });
    const [task] = [running(), queued(), comes({})];
    record({ type: 'model_asked', triggers: [], usage: { inputTokens: 30, cachedTokens: 0, outputTokens: 10 } });
    const spent = { tokens: 60, cost: 0 };
    see(task, { spent });
    assert.deepEqual(taskSteps(), ['hold task-1']);
    record({ type: 'task_held', task: task.id });
    record({ type: 'spending_seen', task: task.id, ...spent });
    see(task, { spent, status: 'paused', hasRunner: false, mark: 'paused' });
    assert.deepEqual(
      due().filter(({ kind }) => kind !== 'send'),
      [],
    );
    input.now += 12 * 3_600_000;
    assert.deepEqual(taskSteps(), ['release task-1', 'launch task-2']);
    assert.equal(due()[0].kind, 'route_by_model');
  });

  it('revive a dead runner three times, and then say so', () => {
    const { running, see, taskSteps, record } = routerFixture();
    const task = running();
    see(task, { hasRunner: false });
    for (let round = 0; round < 3; round++) {
      assert.deepEqual(taskSteps(), ['revive task-1']);
      record({ type: 'task_revived', task: task.id });
    }
    assert.deepEqual(taskSteps(), ['report task-1']);
  });

  it("send a thread's replies in order, while a postponed one holds up no other thread", () => {
    const { running, finish, due, record, router } = routerFixture();
    finish(running());
    running();
    const [first, , other] = router.outbox;
    const sending = () => due().flatMap((step) => step.reply ?? []);
    assert.deepEqual(sending(), [first]);
    record({ type: 'reply_postponed', reply: first.id, reason: 'Later.', until: Date.UTC(2030, 0) });
    assert.deepEqual(sending(), [other]);
  });
});

describe('the word limit of a reply', () => {
  it('counts five Chinese characters as three words', () => {
    assert.deepEqual(['two words', '任务已完成。', '修复了 cart.js'].map(countWords), [2, 3, 3]);
  });

  it('keeps to the limit in any script, and keeps what needs a person', () => {
    const text = fc.array(fc.constantFrom('word ', '字', '。', 'x'.repeat(90), '\n', 'é', '😀'), {
      maxLength: 400,
      size: 'max',
    });
    const fits = (max, pieces) => {
      const said = fitted(max, pieces.join(''), 'Reply "approve".');
      return countWords(said) <= max && said.endsWith('Reply "approve".') && said.isWellFormed();
    };
    fc.assert(fc.property(fc.integer({ min: 30, max: 100 }), text, fits), { seed: 1, numRuns: 100 });
  });
});
