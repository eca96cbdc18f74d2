import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { eventsIn } from '../../../../test/support/cli';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastEvidence,
  lastText,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';
import { scratchFolder, until, writeFiles } from '../../../../test/support/scratch';

const planOf = (milestones) => ({
  contract: Object.keys(milestones)
    .map((id) => `### VAL-${id.toUpperCase()}: ${id} is there\nCheck: \`test -f ${id}.txt\`\n`)
    .join('\n'),
  features: Object.entries(milestones).map(([id, milestone]) => ({
    id,
    milestone,
    description: `Write ${id}.txt.`,
    fulfills: [`VAL-${id.toUpperCase()}`],
  })),
});

/** A point in one role's script that another role's script can wait for. */
function moment() {
  let reach;
  const reached = new Promise((resolve) => (reach = resolve));
  return {
    mark: (reply) => () => (reach(), reply),
    after: (reply) => async (request) => (await reached, typeof reply === 'function' ? reply(request) : reply),
  };
}

async function orderOf({ root }) {
  const events = await eventsIn(root);
  return events.flatMap(({ type, feature, milestone, failures }) => {
    if (type === 'slice_started') return feature;
    return type === 'validation_finished' ? `${milestone ?? 'gate'} ${failures.length > 0 ? 'failed' : 'passed'}` : [];
  });
}

describe("a milestone's validation beside Development (scripted model)", () => {
  it('reviews its own snapshot and keeps its jobs, while Development goes one milestone ahead', async () => {
    const [serving, ahead] = [moment(), moment()];
    const mission = await setUp({
      plan: planOf({ a: 'first', b: 'second', c: 'second', d: 'third' }),
      development: inTurn(
        write('a.txt', 'a'),
        handoff(),
        serving.after(write('b.txt', 'b')),
        handoff(),
        ahead.mark(write('c.txt', 'c')),
        handoff(),
        write('d.txt', 'd'),
        handoff(),
      ),
      acceptance: inTurn(
        shell('sleep 600', { background: true }),
        async (request) => (serving.mark()(), ahead.after(shell('ls *.txt'))(request)),
        (request) => call('stop', { job: /E\d+/.exec(request.messages.find(({ role }) => role === 'tool').text)[0] }),
        call('verdict', {}),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    const order = await orderOf(mission);
    assert.deepEqual(order.slice(0, 4), ['a', 'b', 'c', 'first passed']);
    assert.deepEqual(
      order.filter((each) => each.endsWith('passed')),
      ['first passed', 'second passed', 'third passed', 'gate passed'],
    );
    const [, , listed, stopped] = mission.requestsOf('acceptance').map(({ messages }) => messages.at(-1).text);
    assert.match(listed, /a\.txt/);
    assert.doesNotMatch(listed, /b\.txt/);
    assert.doesNotMatch(stopped, /ended already/);
  });

  it('puts a fix before the next slice, and still reviews the work that was done meanwhile', async () => {
    const [begun, judged] = [moment(), moment()];
    const mission = await setUp({
      plan: planOf({ a: 'first', b: 'second', c: 'second' }),
      development: inTurn(
        write('a.txt', 'wrong'),
        handoff(),
        begun.mark(write('b.txt', 'written ahead')),
        judged.after(
          shell('until grep -q wrong .agent/missions/*/validation/first/synthesis.json; do sleep 0.1; done'),
        ),
        handoff(),
        write('a.txt', 'right'),
        handoff(),
        write('c.txt', 'c'),
        handoff(),
      ),
      acceptance: inTurn(
        begun.after(shell('cat a.txt')),
        (request) =>
          judged.mark(
            call('verdict', {
              findings: [{ kind: 'defect', path: 'a.txt', text: 'It is wrong.', evidence: [lastEvidence(request)] }],
            }),
          )(),
        call('verdict', {}),
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    assert.deepEqual(await orderOf(mission), [
      ...['a', 'b', 'first failed', 'fix-1', 'first passed'],
      ...['c', 'second passed', 'gate passed'],
    ]);
    const [again, last] = mission.requestsOf('acceptance').slice(-2).map(allText);
    assert.match(again, /milestone "first"[^]*reviewed with a later milestone\n- b: /);
    assert.match(last, /milestone "second"[^]*added b\.txt/);
  });

  it('runs the tests again alone if they fail beside a command of Development', async () => {
    // This server stands for a database that only one run can use. The suite's first run on the work meets Development's.
    const [held, met] = [moment(), moment()];
    let [isHeld, refusals] = [false, 0];
    const routes = {
      '/hold': async () => {
        isHeld = true;
        held.mark()();
        await met.after()();
        isHeld = false;
      },
      '/test': held.after(() => (isHeld ? (refusals++, 'not ok 1 - free') : 'ok 1 - free')),
      '/ended': met.mark(),
    };
    const server = createServer(async ({ url }, response) => response.end(await routes[url]())).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const get = (path) =>
      `node -e "fetch('http://127.0.0.1:${server.address().port}${path}').then((r) => r.text()).then(console.log)"`;
    const suite = `echo 1..1; [ -f a.txt ] || { echo ok 1 - free; exit; }\nline=$(${get('/test')}); ${get('/ended')}; echo $line; [ "$line" = 'ok 1 - free' ]`;
    const mission = await setUp({
      files: { 'suite.sh': suite, '.agent/services.yaml': 'commands: { test: sh suite.sh }\n' },
      plan: planOf({ a: 'first', b: 'second' }),
      development: inTurn(write('a.txt', 'a'), handoff(), shell(`${get('/hold')}; echo b > b.txt`), handoff()),
    });
    assertExit(await mission.run('--yes').finally(() => server.close()), 0);
    assert.equal(refusals, 1);
    assert.deepEqual(await orderOf(mission), ['a', 'b', 'first passed', 'second passed', 'gate passed']);
  });

  it("runs a handoff's check again once the reviewer's background job has ended", async () => {
    // The job holds this file's place as a server would hold a port. The check has never passed before.
    const folder = scratchFolder();
    const serving = moment();
    const plan = planOf({ a: 'first', b: 'second' });
    plan.contract = plan.contract.replace('test -f b.txt', `test -f b.txt && sh ${folder}/connect`);
    writeFiles(folder, { connect: `[ ! -e ${folder}/held ] || { touch ${folder}/refused; exit 1; }` });
    const mission = await setUp({
      plan,
      development: inTurn(write('a.txt', 'a'), handoff(), serving.after(write('b.txt', 'b')), handoff()),
      acceptance: inTurn(
        shell(`touch ${folder}/held; sleep 600`, { background: true }),
        async () => {
          serving.mark()();
          await until(() => existsSync(join(folder, 'refused')), 'the check to be refused');
          return shell(`rm ${folder}/held`);
        },
        call('verdict', {}),
      ),
    });
    assertExit(await mission.run('--yes', '--allow-write', folder), 0);
    assert.deepEqual(await eventsIn(mission.root, 'handoff_refused'), []);
    assert.deepEqual(await orderOf(mission), ['a', 'b', 'first passed', 'second passed', 'gate passed']);
  });

  it('resumes on its own snapshot after the runner was killed', async () => {
    const [written, reviewing] = [moment(), moment()];
    const never = () => new Promise(() => undefined);
    const mission = await setUp({
      plan: planOf({ a: 'first', b: 'second' }),
      development: inTurn(write('a.txt', 'a'), handoff(), write('b.txt', 'b'), () => (written.mark()(), never())),
      acceptance: () => (reviewing.mark()(), never()),
    });
    const running = mission.run('--yes');
    await Promise.all([written.after()(), reviewing.after()()]);
    running.child.kill('SIGKILL');
    await running;
    Object.assign(mission.scripts, {
      development: () => handoff(),
      acceptance: inTurn(shell('ls *.txt'), call('verdict', {})),
    });
    assertExit(await mission.cli('resume'), 0);
    assert.deepEqual(await orderOf(mission), ['a', 'b', 'first passed', 'second passed', 'gate passed']);
    assert.equal((await eventsIn(mission.root, 'validation_started')).length, 3);
    const listed = mission.requestsOf('acceptance').find(({ messages }) => messages.at(-1).role === 'tool');
    assert.match(lastText(listed), /^a\.txt$/m);
    assert.doesNotMatch(lastText(listed), /b\.txt/);
  });
});

describe('work beside a slow suite (scripted model)', () => {
  /** The suite is slow on the starting tree. On the work, it waits until `release` is called, and wants "good". */
  async function slowMission(roles) {
    const folder = scratchFolder();
    const suite = `echo 1..1; [ -f a.txt ] || { sleep 5; echo ok 1 - good; exit; }
until [ -e ${folder}/go ]; do sleep 0.05; done
grep -q good a.txt && echo ok 1 - good || { echo not ok 1 - good; exit 1; }`;
    const mission = await setUp({
      files: { 'suite.sh': suite, '.agent/services.yaml': 'commands: { test: sh suite.sh }\n' },
      plan: {
        ...planOf({ a: 'first' }),
        contract: '### VAL-A: a is there\nCheck: `sh test/a.test.sh`\n',
      },
      ...roles,
    });
    const run = () => mission.run('--yes', '--allow-write', folder);
    return { ...mission, run, release: () => writeFiles(folder, { go: '' }) };
  }
  const work = (text) => shell(`echo ${text} > a.txt; mkdir -p test; echo 'test -f a.txt' > test/a.test.sh`);

  it('the last review gives its verdict while the suite runs, and is still asked to try other inputs', async () => {
    const mission = await slowMission({ development: inTurn(work('good'), handoff()) });
    const running = mission.run();
    const hasVerdict = async () =>
      mission.requestsOf('acceptance').length > 0 && (await eventsIn(mission.root, 'verdict_given')).length > 0;
    await until(hasVerdict, 'the verdict');
    assert.deepEqual(await orderOf(mission), ['a']);
    mission.release();
    assertExit(await running, 0);
    const [brief, ...more] = mission.requestsOf('acceptance').map(allText);
    assert.match(brief, /test must pass: sh suite\.sh[^]*inputs of your own.*\n- .*VAL-A/);
    assert.deepEqual(more, []);
  });

  it('the last review is cancelled if the suite fails, and waits for the suite after the fix', async () => {
    const mission = await slowMission({
      development: inTurn(work('bad'), handoff(), work('good'), handoff()),
      acceptance: inTurn(() => (mission.release(), new Promise(() => undefined)), call('verdict', {})),
    });
    assertExit(await mission.run(), 0);
    assert.deepEqual(await orderOf(mission), ['a', 'first failed', 'fix-1', 'first passed', 'gate passed']);
    assert.match(allText(mission.requestsOf('acceptance').at(-1)), /Already run on these files.*\n- test passed/);
  });

  it("a handoff's check does not wait for the suite, which runs again alone if the check has disturbed it", async () => {
    const folder = scratchFolder();
    const waitFor = (name) => `until [ -e ${folder}/${name} ]; do sleep 0.05; done`;
    // The suite's first run on the work and the second feature's check wait for each other, and the suite then fails.
    const suite = `echo 1..1; [ -f a.txt ] || sleep 5
if [ -f a.txt ] && mkdir ${folder}/begun; then ${waitFor('checked')}; echo not ok 1 - free; exit 1; fi; echo ok 1 - free`;
    const plan = planOf({ a: 'first', b: 'second' });
    plan.contract = plan.contract.replace('test -f b.txt', 'test -f b.txt && sh meet.sh');
    const mission = await setUp({
      files: {
        'suite.sh': suite,
        'meet.sh': `${waitFor('begun')}; touch ${folder}/checked`,
        '.agent/services.yaml': 'commands: { test: sh suite.sh }\n',
      },
      plan,
      development: inTurn(write('a.txt', 'a'), handoff(), write('b.txt', 'b'), handoff()),
    });
    assertExit(await mission.run('--yes', '--allow-write', folder), 0);
    assert.deepEqual(await orderOf(mission), ['a', 'b', 'first passed', 'second passed', 'gate passed']);
    assert.deepEqual(await eventsIn(mission.root, 'flaky_tests_found'), []);
  });
});
