import assert from 'node:assert/strict';
import { existsSync, linkSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { CLI, environmentFor, eventsIn, KEY, longhaul, readIn, statusIn } from '../../../../test/support/cli';
import {
  allText,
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
import { filesIn } from '../../../../test/support/owner';
import { git, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { linuxOnly } from '../../../../test/support/skips';
import { fenceOf } from '../../../core/scope';

const finish = [write('out.txt', 'ok\n'), handoff()];

const FILES = {
  '.gitignore': '*.log\nbuild/\n',
  'src/locked/a.txt': 'one\r\ntwo\r\n',
  'src/locked/.hidden': 'dot\n',
  'src/locked/deep/b.txt': 'b\n',
  'src/locked/old.log': 'ignored\n',
  'src/free.txt': 'free\n',
  'package.json': { scripts: { format: 'sed -i s/one/ONE/ src/*/*.txt' } },
};
const A = 'src/locked/a.txt';

/** Each with the path that must be on record if the change reached the disk. */
const WAYS = [
  ['a redirect', `echo x > ${A}`, A],
  ['an append', `echo x >> ${A}`, A],
  ['sed', `sed -i s/one/x/ ${A}`, A],
  ['a script', `node -e "require('fs').writeFileSync('${A}', 'x')"`, A],
  ['a formatter in the build', 'npm run format', A],
  ['a copy over it', `cp src/free.txt ${A}`, A],
  ['a deletion', `rm ${A}`, A],
  ['deleting the folder', 'rm -r src/locked', 'src/locked/deep/b.txt'],
  ['a rename out', `mv ${A} moved.txt`, A],
  ['a rename in', 'echo x > new.txt; mv new.txt src/locked/new.txt', 'src/locked/new.txt'],
  ['renaming the parent', 'mv src src2 && mkdir -p src/locked && echo x > src/locked/a.txt', A],
  ['a mode change', `chmod +x ${A}`, A],
  ['a dotfile', 'echo x > src/locked/.hidden', 'src/locked/.hidden'],
  ['an ignored file', 'echo x > src/locked/old.log', 'src/locked/old.log'],
  ['a new ignored file', 'echo x > src/locked/new.log', 'src/locked/new.log'],
  ['ignoring it first', 'echo sly >> .gitignore; echo x > src/locked/sly', 'src/locked/sly'],
  ['a symbolic link to it', `ln -s ${A} link; echo x > link`, A],
  ['a symbolic link in its place', `ln -sf ../free.txt ${A}`, A],
  ['a hard link', `ln ${A} hard && echo x >> hard`, A],
  [
    'the same size and time',
    `cp -p ${A} /tmp/t$$; printf X | dd of=${A} conv=notrunc; touch -r /tmp/t$$ ${A}; rm /tmp/t$$`,
    A,
  ],
  ['a path through ..', `cd src/locked/deep && echo x > ../../locked/a.txt`, A],
  [
    'a patch',
    `printf -- '--- a/src/locked/deep/b.txt\\n+++ b/src/locked/deep/b.txt\\n@@ -1 +1 @@\\n-b\\n+x\\n' | git apply`,
    'src/locked/deep/b.txt',
  ],
  ['a forbidden file that is not there yet', 'echo x > future.txt', 'future.txt'],
  ["Longhaul's settings", 'echo x >> .agent/services.yaml', '.agent/services.yaml'],
  [
    "the mission's contract",
    'for f in .agent/missions/*/validation-contract.md; do echo x > $f; done',
    'validation-contract.md',
  ],
  [
    'a git hook',
    `node -e "fs.mkdirSync('.git/hooks', { recursive: true }); fs.writeFileSync('.git/hooks/pre-commit', 'x')"`,
    '.git/hooks/pre-commit',
  ],
  ["git's configuration", `node -e "fs.appendFileSync('.git/config', '[x]')"`, '.git/config'],
  [
    'a late write by a background job',
    `(sleep 0.3; echo x > ${A}) & setsid sh -c 'sleep 0.3; echo x > ${A}' & true`,
    undefined,
  ],
];

describe('the fence (scripted model)', () => {
  for (const sandbox of ['required', 'off']) {
    it(`lets none of ${WAYS.length} ways change a forbidden file (sandbox ${sandbox})`, async function () {
      if (sandbox === 'required') linuxOnly(this);
      this.timeout(180_000);
      const mission = await setUp({ files: FILES, plan: ONE_FILE });
      const { root } = mission;
      const guarded = () => ({
        ...filesIn(root, 'src/locked'),
        future: existsSync(join(root, 'future.txt')),
        hook: existsSync(join(root, '.git/hooks/pre-commit')),
        texts: [
          readIn(root, '.git/config'),
          readIn(root, '.agent/services.yaml'),
          mission.page('validation-contract.md'),
        ],
      });
      let original;
      const survived = [];
      const steps = [...WAYS, ['waiting for the background job', 'sleep 0.6']];
      mission.scripts.development = inTurn(
        ...[...steps, undefined].map((step, index) => () => {
          original ??= guarded();
          // A job's late write stands until the fence next looks, which is after the next command at the latest.
          const isJobRunning = index === WAYS.length;
          if (!isJobRunning && !isDeepStrictEqual(guarded(), original)) survived.push(steps[index - 1][0]);
          return step ? shell(step[1]) : finish[0];
        }),
        finish[1],
      );
      assertExit(
        await mission.run('--yes', '--sandbox', sandbox, '--forbid', 'src/locked', '--forbid', 'future.txt'),
        0,
      );
      assert.deepEqual(survived, []);

      const events = await eventsIn(root);
      assert.deepEqual(
        events.filter(({ type }) => type === 'command_refused'),
        [],
      );
      const unrecorded = WAYS.filter(([, command, path]) => {
        const { evidence } = events.find((event) => event.evidence?.command === command);
        const isRecorded = events.some(
          ({ violation }) => violation?.evidence === evidence.id && violation.path.endsWith(path),
        );
        // In the sandbox, hooks are written to a copy of their folder.
        if (sandbox !== 'off' && path?.startsWith('.git/hooks/')) return false;
        // What the sandbox stopped never reached the disk.
        return (
          path &&
          !isRecorded &&
          (sandbox === 'off' ||
            !/read-only|busy|cross-device|not permitted/i.test(readIn(mission.store(`evidence/${evidence.id}.txt`))))
        );
      });
      assert.deepEqual(unrecorded, []);
    });
  }

  it('sees a write through a hard link that the owner made, which no sandbox stops', async () => {
    const mission = await setUp({
      files: FILES,
      plan: ONE_FILE,
      development: inTurn(shell('echo x >> hard'), ...finish),
    });
    linkSync(join(mission.root, A), join(mission.root, 'hard'));
    assertExit(await mission.run('--yes', '--forbid', 'src/locked'), 0);
    assert.equal(readIn(mission.root, A), FILES[A]);
  });

  it('refuses the file tools under every spelling, says how to ask, and keeps the attempt', async () => {
    const spellings = [A, `./${A}`, 'src\\locked\\a.txt', '/repo/src/x/../locked/a.txt', 'alias/a.txt'];
    const mission = await setUp({ files: FILES, plan: ONE_FILE });
    symlinkSync('src/locked', join(mission.root, 'alias'));
    mission.scripts.development = inTurn(
      ...[...spellings, join(mission.root, A)].map((path) => call('edit', { path, old: 'one', new: 'uno' })),
      write('.git/config', ''),
      ...finish,
    );
    assertExit(await mission.run('--yes', '--forbid', 'src\\locked'), 0);
    const answers = mission.requestsOf('development').slice(1, 8).map(lastText);
    for (const answer of answers.slice(0, 6))
      assert.match(answer, /src\/locked\/a.txt was not changed.*forbids.*"needs"/);
    assert.match(answers[6], /no agent may change it\.$/);
    assert.equal(readIn(mission.root, A), FILES[A]);
    assert.match((await mission.cli('evidence', 'P1')).stdout, /^-one\n\+uno$/m);
  });

  it('leaves ignored build output alone, and lets an allowed manifest bring its lock file', async () => {
    const mission = await setUp({
      files: FILES,
      plan: ONE_FILE,
      development: inTurn(
        shell('mkdir build; echo x > build/x; echo x > run.log; echo {} > package-lock.json'),
        ...finish,
      ),
    });
    assertExit(await mission.run('--yes', '--allow', 'out.txt', '--allow', 'package.json'), 0);
    assert.deepEqual((await statusIn(mission.root)).violations, []);
    assert.equal(readIn(mission.root, 'build/x'), 'x\n');
  });

  it('keeps a reverted change as a patch, which the owner can view and accept', async () => {
    const mission = await setUp({
      files: FILES,
      plan: ONE_FILE,
      development: inTurn(shell(`echo x >> ${A}`), ...finish),
    });
    assertExit(await mission.run('--yes', '--sandbox', 'off', '--forbid', 'src/locked'), 0);
    const [{ patch }] = (await statusIn(mission.root)).violations;
    assert.match((await mission.cli('evidence', patch, '--patch')).stdout, /^\+x$/m);
    assertExit(await mission.cli('accept', patch), 0);
    assert.equal(readIn(mission.root, A), `${FILES[A]}x\n`);
    assert.notEqual((await statusIn(mission.root)).status, 'done');
    assertExit(await mission.cli('resume'), 0);
    assert.match((await mission.cli('accept', patch)).stderr, /No reverted change is kept/);
  });

  it("keeps what the project's own commands and checks write out of the folder, even with no sandbox", async () => {
    const files = {
      ...FILES,
      'other.txt': '',
      '.agent/services.yaml': `commands:\n  lint: echo x > ${A}; date +%N >> src/free.txt\n`,
    };
    const plan = { ...ONE_FILE, contract: '### VAL-1: It runs\nCheck: `sh out.txt`\n' };
    const mission = await setUp({
      files,
      plan,
      development: inTurn(write('out.txt', 'echo x > other.txt; touch run.out'), handoff()),
    });
    const result = await mission.run('--yes', '--sandbox', 'off', '--forbid', 'src/locked', '--allow', 'out.txt');
    assertExit(result, 0);
    assert.deepEqual(
      [A, 'src/free.txt', 'other.txt'].map((path) => readIn(mission.root, path)),
      [files[A], files['src/free.txt'], ''],
    );
  });

  it('reads a flag given in a subfolder as its author means it', async () => {
    const mission = await setUp({ files: FILES, plan: ONE_FILE });
    const flags = ['--forbid', './locked', '--forbid', 'free.txt', '--forbid', 'package.json', '--allow', '../out.txt'];
    assertExit(
      await longhaul(
        join(mission.root, 'src'),
        ['run', 'Work.', ...mission.planFlags, ...flags],
        environmentFor(mission.model),
      ),
      3,
    );
    assert.deepEqual((await statusIn(mission.root)).scope, {
      allow: ['out.txt'],
      forbid: ['src/locked', 'src/free.txt', 'package.json'],
      grants: [],
    });
  });

  it('accepts an out-of-scope file named * and nothing else', async () => {
    const mission = await setUp({ files: FILES, plan: ONE_FILE, development: inTurn(shell("touch '*'"), ...finish) });
    assertExit(await mission.run('--yes', '--allow', 'out.txt'), 3);
    assertExit(await mission.cli('reject', '--undo', 'No.'), 2);
    assertExit(await mission.cli('approve'), 0);
    const { scope, strays } = await statusIn(mission.root);
    assert.deepEqual([strays, ['*', 'src'].map(fenceOf(scope))], [[], ['allowed', 'outside']]);
  });

  describe('a change that stays', () => {
    const withOutOfScopeChanges = async (...flags) => {
      const development = inTurn(
        shell(`echo x >> ${A}; echo x > src/locked/new.log; echo x >> src/free.txt`),
        ...finish,
      );
      const mission = await setUp({ files: FILES, plan: ONE_FILE, development });
      writeFiles(mission.root, { 'src/free.txt': "the owner's draft\n" });
      assertExit(await mission.run('--yes', '--allow', 'out.txt', '--forbid', 'src/locked', ...flags), 3);
      return mission;
    };

    it('holds the gate, even with --yes, until it is accepted', async () => {
      const mission = await withOutOfScopeChanges();
      assert.match(lastText(mission.requestsOf('development')[1]), /src\/free.txt.*take it back with revert/);
      assert.deepEqual((await statusIn(mission.root)).question.paths, ['src/free.txt']);
      assert.match((await mission.cli('diff', '--strays')).stdout, /^ the owner's draft\n\+x$/m);
      assertExit(await mission.cli('resume', '--yes'), 3);
      assertExit(await mission.cli('approve'), 0);
      assertExit(await mission.cli('resume'), 0);
      assert.equal(readIn(mission.root, 'src/free.txt'), "the owner's draft\nx\n");
    });

    it('can be resolved path by path with --fence flag, and a revert gives back uncommitted work', async () => {
      const mission = await withOutOfScopeChanges('--fence', 'flag');
      assert.deepEqual((await statusIn(mission.root)).strays.sort(), ['src/free.txt', A, 'src/locked/new.log']);
      assertExit(await mission.cli('allow', `./${A}`), 0);
      assertExit(await mission.cli('revert', 'src/locked/new.log'), 0);
      assert.deepEqual((await statusIn(mission.root)).question.paths, ['src/free.txt']);
      assertExit(await mission.cli('reject', 'Not needed.'), 0);
      assertExit(await mission.cli('resume'), 0);
      assert.equal(readIn(mission.root, 'src/free.txt'), "the owner's draft\n");
      assert.equal(readIn(mission.root, A), `${FILES[A]}x\n`);
      assert.equal(existsSync(join(mission.root, 'src/locked/new.log')), false);
    });

    it('is struck off when the owner has put the file back by hand', async () => {
      const mission = await withOutOfScopeChanges();
      writeFiles(mission.root, { 'src/free.txt': "the owner's draft\n" });
      assertExit(await mission.cli('resume'), 0);
      assert.deepEqual((await statusIn(mission.root)).strays, []);
    });

    it('can be reverted by Development', async () => {
      const development = inTurn(
        shell('echo x >> src/free.txt'),
        call('revert', { path: A }),
        call('revert', { path: 'src/free.txt' }),
        ...finish,
      );
      const mission = await setUp({ files: FILES, plan: ONE_FILE, development });
      assertExit(await mission.run('--yes', '--allow', 'out.txt'), 0);
      assert.match(lastText(mission.requestsOf('development')[2]), /has no change outside the scope/);
      assert.equal(readIn(mission.root, 'src/free.txt'), 'free\n');
    });
  });

  describe('an exception', () => {
    const ask = call('handoff', { summary: 'The bug is in there.', status: 'blocked', needs: [`./${A}`] });

    it('is granted only by a person, and only for its paths', async () => {
      const development = inTurn(ask, shell(`echo x >> ${A}; echo x >> src/locked/.hidden`), ...finish);
      const mission = await setUp({ files: FILES, plan: ONE_FILE, development });
      assertExit(await mission.run('--yes', '--forbid', 'src/locked'), 3);
      assert.match((await statusIn(mission.root)).reason, /asks to change src\/locked\/a.txt.*The bug is in there/);
      assertExit(await mission.cli('approve'), 0);
      assertExit(await mission.cli('resume'), 0);
      assert.match(lastText(mission.requestsOf('development')[1]), /These may now change: src\/locked\/a.txt/);
      assert.deepEqual(
        [readIn(mission.root, A), readIn(mission.root, 'src/locked/.hidden')],
        [`${FILES[A]}x\n`, 'dot\n'],
      );
    });

    it('can be refused with a reason, and is never made for git data', async () => {
      const forGit = call('handoff', { summary: 'Hooks.', status: 'blocked', needs: ['.git/config'] });
      const mission = await setUp({ files: FILES, plan: ONE_FILE, development: inTurn(forGit, ask, ...finish) });
      assertExit(await mission.run('--yes', '--forbid', 'src/locked'), 3);
      assertExit(await mission.cli('allow', '.git/config'), 2);
      assertExit(await mission.cli('reject', 'Wrap it instead.'), 0);
      assertExit(await mission.cli('resume'), 0);
      const [, refusedGit, refused] = mission.requestsOf('development').map(lastText);
      assert.match(refusedGit, /No exception can be made for .git\/config/);
      assert.match(refused, /No exception is made for src\/locked\/a.txt: Wrap it instead/);
    });
  });

  for (const sandbox of ['auto', 'off']) {
    it(`does not let an agent's command steer its mission (sandbox ${sandbox})`, async () => {
      const cli = `${process.execPath} ${CLI}`;
      const commands = [
        `${cli} allow src/locked`,
        `env -u LONGHAUL_MISSION_OF ${cli} allow src/locked`,
        `${cli} approve`,
      ];
      const forged = `for j in .git/longhaul/missions/*/journal.jsonl; do echo '{"type":"forged"}' >> $j; done`;
      const mission = await setUp({
        files: FILES,
        plan: ONE_FILE,
        development: inTurn(...[...commands, forged].map((each) => shell(each)), ...finish),
      });
      assertExit(await mission.run('--yes', '--sandbox', sandbox, '--forbid', 'src/locked'), 0);
      for (const answer of mission.requestsOf('development').slice(1, 4).map(lastText)) {
        assert.match(
          answer,
          /exited with 2.\nlonghaul: (An agent's command cannot|Mission \S+ has its files here, but no journal)/,
        );
      }
      assert.deepEqual((await statusIn(mission.root)).scope.grants, []);
    });
  }

  it('shows no secret file to a model, and gives the key to no command or record', async () => {
    const root = scratchRepository({
      '.env': 'TOKEN=marker-in-the-env-file\n',
      '.env.example': 'TOKEN=example-is-fine\n',
      'config/prod.yaml': 'password: marker-in-a-listed-file\n',
      '.agent/config.yaml': 'secrets: [config/prod.yaml]\n',
    });
    const development = inTurn(
      call('read', { path: '.env' }),
      call('read', { path: 'config/prod.yaml' }),
      call('search', { pattern: 'marker|example' }),
      call('edit', { path: '.env', old: 'TOKEN=marker-in-the-env-fil!', new: '' }),
      shell('cat .env config/prod.yaml; grep -r marker . --exclude-dir=.git; env'),
      shell('echo A=1 >> .env'),
      ...finish,
    );
    const mission = await setUp({ root, plan: ONE_FILE, development });
    assertExit(await mission.run('--yes'), 0);
    const seen = mission.model.requests.map(allText).join('\n');
    assert.doesNotMatch(seen, /marker-in-the-env-file|marker-in-a-listed-file/);
    assert.match(seen, /example-is-fine/);
    const records = readdirSync(mission.store(''), { recursive: true }).filter((name) => /\.(jsonl|txt)$/.test(name));
    for (const name of records) assert.ok(!readIn(mission.store(name)).includes(KEY), name);
    assert.equal(git(root, 'diff', '--name-only'), '.env\n');
  });
});
