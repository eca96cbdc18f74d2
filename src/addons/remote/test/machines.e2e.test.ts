import assert from 'node:assert/strict';
import { exec } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { findChromium, findSshd } from '../../../../test/editor/support/programs';
import {
  cleanEnvironment,
  CLI,
  environmentFor,
  eventsIn,
  KEY,
  longhaul,
  readIn,
  statusIn,
} from '../../../../test/support/cli';
import { laptopWith, startSshd, withMachines } from '../../../../test/support/laptop';
import {
  allText,
  assertExit,
  call,
  handoff,
  inTurn,
  lastEvidence,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';
import { requestFor, ROLES, routerRig } from '../../../../test/support/router';
import { git, scratchFolder, until, writeFiles } from '../../../../test/support/scratch';
import { freePort, isFree } from '../../../../test/support/server';
import { linuxOnly, needs } from '../../../../test/support/skips';

/** The processes whose command line holds this. */
const processesWith = (text) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(text);
    } catch {
      return false;
    }
  });
const longSleep = () => `${100000 + Math.floor(Math.random() * 800000)}.5`;

describe('a mission on another machine', () => {
  before(function () {
    // The laptop's folder is hidden by a mount namespace.
    linuxOnly(this);
  });

  describe('over a real sshd', () => {
    let sshd;
    before(async function () {
      needs(this, "OpenSSH's server", findSshd());
      sshd = await startSshd();
    });
    after(() => sshd?.close());

    it('survives a dropped connection in mid-command, and waits at no cost', async () => {
      const laptop = laptopWith({ 'locked/a.txt': 'a\n', 'mine/b.md': 'b\n', 'key.txt': `${KEY}\n` });
      const mark = longSleep();
      const mission = await setUp({
        plan: ONE_FILE,
        env: withMachines({ laptop: sshd.through(laptop.command) }),
        development: inTurn(
          shell('env > env.txt; cat key.txt'),
          shell(
            `echo once >> runs.txt; echo cut > locked/a.txt; setsid sleep ${mark} & touch begun.txt; sleep ${mark}`,
          ),
          write('out.txt', 'ok\n'),
          handoff(),
        ),
      });
      const { root, model, cli } = mission;
      const running = mission.run(
        '--machine',
        'laptop',
        '--yes',
        '--sandbox',
        'off',
        '--forbid',
        'locked',
        '--allow',
        '*.txt',
      );
      await until(() => existsSync(join(laptop.root, 'begun.txt')));

      const env = cleanEnvironment(environmentFor(model));
      const second = await promisify(exec)(laptop.longhaul('run', 'Other work.'), { env }).catch((error) => error);
      assert.match(second.stderr, /is already running in this folder/);

      sshd.cable.pull();
      await until(async () => (await statusIn(root)).machine.offline);
      await until(() => processesWith(mark).length + processesWith(`executor\0${laptop.seenAs}`).length === 0);
      const [requests, { usage }] = [model.requests.length, await statusIn(root)];
      assert.match((await cli('status')).stdout, /running: Waiting for the machine laptop, which is offline: /);
      assertExit(await cli('say', 'Carry on calmly.'), 0);
      // Longer than the margin within which a change may still be the command's.
      await sleep(800);
      writeFiles(laptop.root, { 'mine/b.md': 'the owner works on\n' });
      assert.equal(model.requests.length, requests);
      assert.deepEqual((await statusIn(root)).usage, usage);

      sshd.cable.plug();
      assertExit(await running, 3);
      const status = await statusIn(root);
      assert.deepEqual(status.strays, ['locked/a.txt']);
      assert.equal(status.machine.offline, null);
      assert.match((await cli('diff', '--strays')).stdout, /-a\n\+cut/);
      assertExit(await cli('reject', 'Leave it alone.'), 0);
      assertExit(await cli('resume'), 0);

      assert.deepEqual(
        ['runs.txt', 'out.txt', 'locked/a.txt', 'mine/b.md'].map((path) => readIn(laptop.root, path)),
        ['once\n', 'ok\n', 'a\n', 'the owner works on\n'],
      );
      const told = allText(mission.requestsOf('development')[2]);
      assert.match(told, /Interrupted/i);
      assert.match(told, /Carry on calmly/);
      assert.match(told, /\[hidden key\]/);
      assert.ok(!told.includes(KEY) && !readIn(laptop.root, 'env.txt').includes(KEY));
      assert.match(readIn(laptop.root, 'env.txt'), /OPENAI_BASE_URL=/);
      assert.equal((await eventsIn(root, 'command_interrupted')).length, 1);
      assert.deepEqual(await eventsIn(root, 'recovery_started'), []);
      assert.match(readIn(laptop.root, '.agent/missions', status.id, 'EVENTS.md'), /The machine laptop is back/);
      assert.deepEqual([readdirSync(root), readdirSync(laptop.seenAs)], [['.git'], []]);
    });

    it("carries a router's task there, takes its events while offline, and tells of a job that was cut", async () => {
      sshd.cable.plug();
      const laptop = laptopWith({ 'parts/a.txt': 'broken\n' });
      git(laptop.root, 'config', 'user.name', 'Test');
      git(laptop.root, 'config', 'user.email', 'test@example.invalid');
      const mark = longSleep();
      const pulling = () => (sshd.cable.pull(), call('read', { path: 'parts/a.txt' }));
      const rig = await routerRig({
        triggers: { inbox: true },
        parts: [],
        env: withMachines({ laptop: sshd.through(laptop.command) }),
        development: inTurn(shell(`sleep ${mark} &`), pulling, ROLES.development),
      });
      try {
        await rig.serve('--yes', '--machine', 'laptop');
        await rig.write(requestFor('a'));
        const view = await rig.missionOf('task-1');
        await until(async () => (await view.refresh(), view.mission.remote.offline));
        await rig.write('Add wish-blue.', 'T1');
        await until(async () => (await view.refresh(), view.mission.threads.arrivals.some(({ id }) => id === 'T2')));
        sshd.cable.plug();
        const branch = /on the branch (\S+),/.exec((await rig.hears(/task-1.* is done/)).text)[1];
        assert.equal(git(laptop.root, 'show', `${branch}:parts/a.txt`), 'ok\nwish-blue\n');
        assert.match(allText(rig.requestsOf('development')[2]), new RegExp(`sleep ${mark}.*interrupted`, 'i'));
        assert.deepEqual(processesWith(`sleep\0${mark}`), []);
      } finally {
        await rig.close();
      }
    });

    it('notices a silent link, and takes a check that it cut for neither a pass nor a failure', async () => {
      sshd.cable.plug();
      const laptop = laptopWith({});
      const [mark, begun] = [longSleep(), join(scratchFolder(), 'begun')];
      const check = `test -f out.txt && if ! test -f ${begun}; then touch ${begun}; sleep ${mark}; fi`;
      const mission = await setUp({
        plan: { ...ONE_FILE, contract: `### VAL-1: It is there\nCheck: \`${check}\`\n` },
        env: withMachines({ laptop: { command: sshd.through(laptop.command), silenceSeconds: 2 } }),
        development: inTurn(shell('touch out.txt'), handoff()),
      });
      const running = mission.run('--machine', 'laptop', '--yes');
      await until(() => existsSync(begun));
      sshd.cable.mute();
      assertExit(await running, 0);

      const events = await eventsIn(mission.root);
      const lost = events.findIndex(({ type }) => type === 'machine_lost');
      assert.equal(events[lost].reason, 'it was silent for 2 s');
      const { id } = events.slice(0, lost).findLast(({ type }) => type === 'command_started');
      assert.ok(!events.some(({ evidence }) => evidence?.id === id));
      assert.ok(!events.some(({ type }) => ['handoff_refused', 'fix_planned'].includes(type)));
      assert.deepEqual(processesWith(mark), []);
    });
  });

  it('works in a worktree there, and is steered, read and delivered from the server', async () => {
    const laptop = laptopWith({
      '.agents/skills/greet/SKILL.md': '---\nname: greet\ndescription: How to greet.\n---\nSay hello.\n',
      'AGENTS.md': 'Indent with tabs.\n',
    });
    git(laptop.root, 'config', 'user.name', 'Test');
    git(laptop.root, 'config', 'user.email', 'test@example.invalid');
    const away = join(scratchFolder(), 'away');
    const mission = await setUp({
      files: { '.agent/config.yaml': 'maxSteps: 1\n' },
      plan: ONE_FILE,
      env: { LONGHAUL_MACHINE_MY_LAPTOP: `test -f ${away} && echo 'No route' >&2 && exit 255; ${laptop.command}` },
      development: inTurn(call('search', { pattern: 'tabs' }), write('out.txt', 'ok\n'), handoff()),
    });
    const { root, cli } = mission;
    assertExit(await mission.run('--machine', 'my-laptop', '--worktree'), 3);
    assertExit(await cli('approve'), 0);

    writeFileSync(away, '');
    const waiting = cli('resume');
    await until(async () => (await statusIn(root)).machine.offline?.reason === 'No route');
    assertExit(await cli('pause'), 0);
    assertExit(await waiting, 1);
    assert.match((await cli('try', 'VAL-1')).stderr, /The machine my-laptop is offline: No route/);
    assert.equal(mission.model.requests.length, 0);
    rmSync(away);

    assertExit(await cli('resume', '--yes'), 0);
    const [first, searched] = mission.requestsOf('development');
    assert.match(allText(first), /Indent with tabs[^]*How to greet/);
    assert.match(lastText(searched), /AGENTS\.md/);
    const [diff, tried, gate] = await Promise.all([cli('diff'), cli('try', 'VAL-1'), cli('gate')]);
    assert.match(diff.stdout, /\+ok/);
    for (const result of [tried, gate]) assertExit(result, 0);
    assertExit(await cli('commit', 'result'), 0);
    assert.equal(git(laptop.root, 'show', 'result:out.txt'), 'ok\n');
    assert.ok(!existsSync(join(laptop.root, 'out.txt')));
    assertExit(await cli('apply', '--yes', '--remove'), 0);
    assert.equal(readIn(laptop.root, 'out.txt'), 'ok\n');
    assert.deepEqual([git(root, 'status', '--porcelain'), readdirSync(laptop.seenAs)], ['', []]);
  });

  it('holds a command to the fence when the link drops just after its end', async () => {
    const laptop = laptopWith({ 'locked/a.txt': 'a\n' });
    // The first connection ends where the runner looks at the tree after that command.
    const cutter = `sed -u '/echo cut >/,\${/"method":"look"/Q}'`;
    const folder = scratchFolder({
      'link.sh': `mkdir "$0.used" && exec < <(${cutter})\nexec ${laptop.command}`,
    });
    const mission = await setUp({
      plan: ONE_FILE,
      env: withMachines({ laptop: `exec bash ${folder}/link.sh` }),
      development: inTurn(shell('echo cut > locked/a.txt'), write('out.txt', 'ok\n'), handoff()),
    });
    assertExit(await mission.run('--machine', 'laptop', '--yes', '--sandbox', 'off', '--forbid', 'locked'), 3);
    assert.equal((await eventsIn(mission.root, 'machine_reached')).length, 1);
    assert.deepEqual((await statusIn(mission.root)).strays, ['locked/a.txt']);
  });

  it('runs the services, the browser and an outside agent there', async function () {
    needs(this, 'a browser', findChromium());
    const port = await freePort();
    const laptop = laptopWith({
      '.agent/services.yaml': `services:\n  web: { start: node server.js, port: ${port} }\n`,
    });
    const page = `require('http').createServer((q, r) => r.setHeader('content-type', 'text/html').end('<button>Pay</button>')).listen(${port}, '127.0.0.1');`;
    const script = scratchFolder({
      'script.json': {
        development: [
          [
            ['edit', 'server.js', page],
            ['tool', 'handoff', { summary: 'Serve the page' }],
          ],
        ],
      },
      'log.jsonl': '',
    });
    const agent = `'${process.execPath}' '${join(__dirname, '../../../../test/support/scripted-agent.mjs')}' '${script}'`;
    const mission = await setUp({
      plan: { ...ONE_FILE, contract: '### VAL-1: It offers to pay\nSurface: ui\n' },
      env: withMachines({ laptop: laptop.command }),
      behaviour: inTurn(call('browser', { url: '/', steps: [{ action: 'click', target: 'Pay' }] }), (request) =>
        call('verdict', { assertions: [{ id: 'VAL-1', passed: true, evidence: [lastEvidence(request)] }] }),
      ),
    });
    assertExit(await mission.run('--machine', 'laptop', '--yes', '--agent', agent), 0);
    assert.equal(readIn(laptop.root, 'server.js'), page);
    const seen = mission.requestsOf('behaviour')[1];
    assert.match(lastText(seen), /Pay/);
    assert.equal(readFileSync(mission.store(`evidence/${lastEvidence(seen)}.png`)).toString('latin1', 0, 4), '\x89PNG');
    assert.ok(await isFree(port));
  });

  it('says why a machine cannot be used, and records nothing', async () => {
    const executor = `${process.execPath} ${CLI} executor`;
    const cases = {
      old: ['echo longhaul-executor 0.0.0-old; cat', /has Longhaul 0\.0\.0-old, and this one has/],
      lost: [`${executor} /no/such/folder`, /On the machine lost: The folder \/no\/such\/folder does not exist/],
      bare: ['longhaul-is-not-here executor', /names a program that was not found: .*longhaul-is-not-here/],
      chatty: [`echo Welcome home; ${executor}`, /printed "Welcome home" on standard output/],
      deaf: [`${executor} </dev/null`, /pass its standard input on/],
      down: ['echo Connection refused >&2; exit 255', /The machine down is offline: Connection refused/],
    };
    const machines = Object.fromEntries(Object.entries(cases).map(([name, [command]]) => [name, command]));
    const mission = await setUp({ plan: ONE_FILE, env: withMachines(machines) });
    for (const [name, [, message]] of Object.entries({ ...cases, dawn: ['', /Did you mean "down"/] })) {
      const result = await mission.run('--machine', name);
      assertExit(result, name === 'down' ? 1 : 2);
      assert.match(result.stderr, message);
    }
    assert.match(
      (await longhaul(mission.root, ['doctor', '--machine', 'down'], withMachines(machines))).stdout,
      /failed +machine: .* is offline/,
    );
    assert.deepEqual(readdirSync(mission.root), ['.git']);
    assert.ok(!existsSync(join(mission.root, '.git/longhaul')));

    writeFiles(mission.root, { 'longhaul/machines.yaml': 'mine: echo hello\n' });
    const env = { ...environmentFor(mission.model), XDG_CONFIG_HOME: mission.root };
    assert.match(
      (await longhaul(mission.root, ['run', 'Work.', '--machine', 'mine'], env)).stderr,
      /inside this repository/,
    );
  });
});
