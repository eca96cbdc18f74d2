import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { eventsIn, readIn, statusIn } from '../../../../test/support/cli';
import {
  assertExit,
  call,
  handoff,
  inTurn,
  lastText,
  ONE_FILE,
  setUp,
  shell,
  write,
} from '../../../../test/support/missions';
import { scratchFolder } from '../../../../test/support/scratch';

const finish = () => inTurn(write('out.txt', 'ok\n'), handoff());
const tests = (...names) =>
  `const { test } = require('node:test');\n${names.map((name) => `test('${name}', () => {});\n`).join('')}`;
const services = (commands) => ({ '.agent/services.yaml': `commands: ${JSON.stringify(commands)}\n` });
const manifest = (scripts) => ({ 'package.json': { name: 'shop', scripts }, '.gitignore': 'package-lock.json\n' });

const OUT = { id: 'VAL-1', title: 'The file says ok', kind: 'new', check: 'grep -qx ok out.txt' };
const propose = call('propose', { summary: 'One file.' });
const draft = (assertions = [OUT], terms = {}) => [
  call('survey', { summary: 'Small.' }),
  call('contract', { assertions, ...terms }),
  call('features', { features: ONE_FILE.features }),
];

async function baselineRuns({ root }) {
  const evidence = (await eventsIn(root, 'evidence_recorded')).map((event) => event.evidence);
  return evidence.filter(({ experiment }) => experiment === 'baseline').map(({ command }) => command);
}

describe('the rehearsal (scripted model)', () => {
  it('shows what will protect the work before approval, and repeats only what the owner then edits', async () => {
    const files = { 'a.test.js': tests('one', 'two'), ...services({ test: 'node --test', lint: 'test -f a.test.js' }) };
    const mission = await setUp({ files, plan: ONE_FILE, development: finish() });
    assertExit(await mission.run(), 3);
    assert.equal(mission.model.requests.length, 0);
    assert.match(
      mission.page('PLAN.md'),
      /- Tests: 2 passing now, and must stay so\.\n- Contract: 1 check failing now, for the work to fix\.\n- Build, types and lint: lint passes\./,
    );
    writeFileSync(mission.path('validation-contract.md'), ONE_FILE.contract.replace('-qx', '-xq'));
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 0);
    assert.deepEqual(await baselineRuns(mission), [
      'test -f a.test.js',
      'node --test',
      'grep -qx ok out.txt',
      'grep -xq ok out.txt',
    ]);
  });

  it('says first that the test runner is missing, which a person can accept with the plan and --yes cannot', async () => {
    const files = { 'a.test.js': tests('one'), ...services({ test: 'no-such-runner' }) };
    const unread = await setUp({ files, plan: ONE_FILE, development: finish() });
    assertExit(await unread.run('--yes'), 3);
    assert.match((await statusIn(unread.root)).reason, /own tests have not checked this work/);

    const read = await setUp({ files, plan: ONE_FILE, development: finish() });
    assertExit(await read.run(), 3);
    assert.match(read.page('PLAN.md'), /^# Plan.*\n\n\*\*The project's tests cannot be used\. `no-such-runner`/m);
    assertExit(await read.cli('approve'), 0);
    assertExit(await read.cli('resume'), 0);
    assert.match(read.page('REPORT.md'), /approved the plan although the project's tests cannot be used/);
  });

  it('hands a plan back once with what Master can mend, and lets it correct a detected command', async () => {
    const files = { 'a.test.js': tests('one'), ...manifest({ test: 'no-such-runner' }) };
    const master = inTurn(
      ...draft([{ ...OUT, check: 'test -f a.test.js' }]),
      propose,
      call('project', { commands: { test: 'node --test' } }),
      call('contract', { assertions: [OUT], testPaths: ['golden/**'] }),
      propose,
    );
    const mission = await setUp({ files, master, development: finish() });
    assertExit(await mission.run('--yes'), 0);
    const requests = mission.requestsOf('master');
    assert.equal(requests.length, 7);
    assert.match(
      lastText(requests[4]),
      /`npm test` does not show which tests pass[^]*no-such-runner[^]*VAL-1: .* passes already/,
    );
    for (const page of ['PLAN.md', 'REPORT.md'])
      assert.match(mission.page(page), /The plan replaces the detected test command `npm test` with `node --test`/);
    assert.match(mission.page('REPORT.md'), /What to look at[^]*not run, since the plan replaced them: `npm test`/);
    assert.match(mission.page('PLAN.md'), /Counts as tests: .*, and golden/);
  });

  it('does not let --yes accept a corrected test command that runs fewer tests', async () => {
    const files = { 'a.test.js': tests('one'), 'b.test.js': tests('two'), ...manifest({ test: 'node --test' }) };
    const master = inTurn(...draft(), call('project', { commands: { test: 'node --test a.test.js' } }), propose);
    const mission = await setUp({ files, master, development: finish() });
    assertExit(await mission.run('--yes'), 3);
    assert.match(
      (await statusIn(mission.root)).reason,
      /runs 1 test, and Master put it in place of `npm test`, which runs 2/,
    );
  });

  it("refuses to replace the owner's command, and runs nothing of Master's unconfined before approval", async () => {
    const ran = join(scratchFolder(), 'ran');
    const files = {
      'a.test.js': tests('one'),
      ...manifest({ test: 'node --test' }),
      ...services({ test: 'npm test' }),
    };
    const master = inTurn(
      ...draft([{ ...OUT, check: `touch ${ran} && ${OUT.check}` }]),
      call('project', { commands: { test: 'node --test' } }),
      call('project', { commands: { lint: `touch ${ran}` } }),
      propose,
    );
    const mission = await setUp({ files, master, development: finish() });
    assertExit(await mission.run('--sandbox', 'off'), 3);
    assert.match(lastText(mission.requestsOf('master')[4]), /has its own test command, which stays/);
    assert.match(mission.page('PLAN.md'), /Tests: not run yet/);
    assert.equal(existsSync(ran), false);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 0);
    assert.equal(existsSync(ran), true);
  });

  it('gives the proof the ignored files as they were at approval, if the tests need them', async () => {
    const files = {
      '.gitignore': 'settings.local\n',
      'a.test.js': `require('node:test').test('set', () => require('assert').match(require('fs').readFileSync('settings.local', 'utf8'), /right/));\n`,
      ...services({ install: 'exit 7', test: 'node --test' }),
    };
    const development = inTurn(shell('echo spoilt > settings.local'), write('out.txt', 'ok\n'), handoff());
    const mission = await setUp({ files, plan: ONE_FILE, development });
    assertExit(await mission.run(), 3);
    assert.match(mission.page('PLAN.md'), /tests cannot be used/);
    writeFileSync(join(mission.root, 'settings.local'), 'right\n');
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 0);
    assert.match(
      mission.page('REPORT.md'),
      /ignored files as they were before the mission: settings\.local[^]*skips the install/,
    );
    assert.doesNotMatch(mission.page('REPORT.md'), /cannot be used/);
  });

  describe('with a failing test, and an ignored file that the project does not name', () => {
    /** `passes` is an expression, which may read how many `runs` that test has had before. */
    async function rehearsed(passes) {
      const log = JSON.stringify(join(scratchFolder({ log: '' }), 'log'));
      const logged = (name, body) => `const fs = require('fs');
        const runs = fs.readFileSync(${log}, 'utf8').split('doubtful').length - 1;
        fs.appendFileSync(${log}, '${name} ');
        require('node:test').test('${name}', () => require('assert').ok(${body}));\n`;
      const files = {
        '.gitignore': '.env\n',
        '.env': 'A=1\n',
        'a.test.js': logged('steady', 'true'),
        'b.test.js': logged('doubtful', passes),
        ...services({ lint: `printf 'lint ' >> ${log}`, test: 'node --test' }),
      };
      const mission = await setUp({ files, plan: ONE_FILE });
      assertExit(await mission.run(), 3);
      const [{ rehearsal }] = await eventsIn(mission.root, 'rehearsal_finished');
      const runs = readIn(JSON.parse(log)).trim().split(' ').sort().join(' ');
      return { runs, hasAllIgnored: rehearsal.place.hasAllIgnored ?? false, failed: rehearsal.tests.failed };
    }

    it('tries only that test with the file', async () => {
      const runs = 'doubtful doubtful lint steady';
      assert.deepEqual(await rehearsed('false'), { runs, hasAllIgnored: false, failed: 1 });
    });

    it('does not take the file for a test that is only flaky', async () => {
      const runs = 'doubtful doubtful doubtful lint steady';
      assert.deepEqual(await rehearsed('runs > 0'), { runs, hasAllIgnored: false, failed: 1 });
    });

    it('takes the file if the test needs it', async () => {
      const { hasAllIgnored, failed } = await rehearsed("fs.existsSync('.env')");
      assert.deepEqual([hasAllIgnored, failed], [true, 0]);
    });
  });

  it("takes the owner's packages for a test that needs one which the install leaves out", async () => {
    const files = {
      '.gitignore': 'node_modules\n',
      'package-lock.json': {},
      'node_modules/by-hand/index.js': '',
      'a.test.js': tests('one'),
      'b.test.js': `require('by-hand');\n${tests('two')}`,
      ...services({ install: 'true', test: 'node --test' }),
    };
    const mission = await setUp({ files, plan: ONE_FILE });
    assertExit(await mission.run(), 3);
    assert.match(mission.page('PLAN.md'), /Tests: 2 passing now/);
  });

  it("proves in the mission's folder, and says so, if the ignored files cannot be copied", async () => {
    const files = {
      '.gitignore': 'data.bin\n',
      '.worktreeinclude': 'data.bin\n',
      'a.test.js': tests('one'),
      ...services({ test: 'test -f data.bin && node --test' }),
    };
    const contract = ONE_FILE.contract.replace('Check:', 'Kind: new\nCheck:');
    const development = inTurn(write('a.test.js', tests('first')), write('out.txt', 'ok\n'), handoff());
    const acceptance = inTurn(shell('ls data.bin'), call('verdict', {}));
    const mission = await setUp({ files, plan: { ...ONE_FILE, contract }, development, acceptance });
    writeFileSync(join(mission.root, 'data.bin'), '');
    truncateSync(join(mission.root, 'data.bin'), 11 * 2 ** 30);
    const label = /The proof runs in the mission's folder.* The ignored files take 11 GB/;
    assertExit(await mission.run(), 3);
    assert.match(mission.page('PLAN.md'), label);
    assert.deepEqual(await baselineRuns(mission), []);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 3);
    assert.match((await statusIn(mission.root)).reason, /a\.test\.js.*not possible to run them/);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume'), 0);
    assert.match(mission.page('PLAN.md'), /Tests: 1 passing now/);
    assert.match(lastText(mission.requestsOf('acceptance').at(-1)), /^data\.bin$/m);
    assert.equal((await statusIn(mission.root)).assertions[0].proof, 'red-green');
    assert.match((await mission.cli('status')).stdout, label);
    assert.match(mission.page('REPORT.md'), label);
  });

  it('gives Master a shell in a copy, and takes a plan in one reply in which a flaw refuses only itself', async () => {
    const inOneReply = (...replies) => ({ calls: replies.flatMap(({ calls }) => calls) });
    const master = inTurn(
      shell('rm src/a.js && ls src'),
      inOneReply(
        call('survey', { summary: 'Small.', sweeps: [{ pattern: 'nowhere' }] }),
        ...draft([{ ...OUT, check: 'true' }]).slice(1),
        propose,
      ),
      call('contract', { assertions: [OUT], testPaths: ['src'] }),
      inOneReply(call('contract', { assertions: [OUT] }), propose),
    );
    const files = { 'src/a.js': '', 'src/b.js': '', ...services({ lint: 'test -f src/a.js' }) };
    const mission = await setUp({ files, master, development: finish() });
    assertExit(await mission.run('--yes'), 0);
    const requests = mission.requestsOf('master');
    assert.equal(requests.length, 4);
    assert.match(lastText(requests[1]), /^b\.js$/m);
    assert.equal(existsSync(join(mission.root, 'src/a.js')), true);
    assert.match(lastText(requests[2]), /VAL-1 cannot fail/);
    assert.match(lastText(requests[3]), /covers most of the project's source/);
    assert.match(mission.page('PLAN.md'), /lint passes[^]*nowhere\/ finds nothing today/);
  });

  it('runs a command that another includes only there', async () => {
    const log = join(scratchFolder({ log: '' }), 'log');
    const scripts = { lint: `echo lint >> ${log}`, test: 'npm run lint && node --test' };
    const files = {
      'a.test.js': tests('one'),
      ...manifest(scripts),
      ...services({ lint: 'npm run lint', test: 'npm test' }),
    };
    const mission = await setUp({ files, plan: ONE_FILE, development: finish() });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(readIn(log), 'lint\nlint\n');
    const [{ checks }] = (await eventsIn(mission.root, 'proof_decided')).slice(-1);
    assert.deepEqual(
      [checks[0].trial.subject, checks[0].ranAs, checks[0].outcome],
      ['lint', { command: 'npm test' }, 'passed'],
    );
  });

  it('counts the tests of a script that watches, and tells of a lint that checks nothing', async () => {
    const files = {
      'a.test.js': tests('one'),
      ...manifest({ test: 'node --test --watch', lint: 'echo later' }),
      ...services({ lint: 'npm run lint', test: 'npm test' }),
    };
    const mission = await setUp({ files, plan: ONE_FILE });
    assertExit(await mission.run(), 3);
    assert.match(
      mission.page('PLAN.md'),
      /Tests: 1 passing now[^]*lint cannot be used[^]*`npm run lint` checks nothing/,
    );
  });

  it('tells of a busy port in the plan', async () => {
    const server = createServer();
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    try {
      const { port } = server.address();
      const files = { '.agent/services.yaml': `services: { web: { start: node web.js, port: ${port} } }\n` };
      const contract = `### VAL-1: It answers\nSurface: api\nCheck: \`node ask.js :${port}\`\n`;
      const mission = await setUp({ files, plan: { ...ONE_FILE, contract } });
      assertExit(await mission.run(), 3);
      assert.match(mission.page('PLAN.md'), new RegExp(`Port ${port} is in use, and the service web needs it`));
    } finally {
      server.close();
    }
  });

  it('asks nothing in a repository with no file and no commit, whose install cannot work yet', async () => {
    const commands = { install: 'test -f package.json', test: 'npm test', lint: 'npm run lint' };
    const master = inTurn(...draft(), call('project', { commands }), propose);
    const development = inTurn(
      write('package.json', JSON.stringify({ scripts: { test: 'node --test', lint: 'node --check a.test.js' } })),
      write('a.test.js', tests('one')),
      write('out.txt', 'ok\n'),
      handoff(),
    );
    const root = scratchFolder();
    execFileSync('git', ['init', '-q'], { cwd: root });
    const mission = await setUp({ root, master, development });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(mission.requestsOf('master').length, 5);
  });
});
