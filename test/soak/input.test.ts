import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentFor, eventsIn, longhaul, readIn, statusIn } from '../support/cli';
import { assertExit, call, handoff, inTurn, ONE_FILE, setUp, shell, write } from '../support/missions';
import { git, scratchFolder, scratchRepository, writeFiles } from '../support/scratch';
import { memoryCap } from './hardship/process';
import { IS_QUICK } from './setting';

const CAP_MEGABYTES = 400;
const FINISH = [write('out.txt', 'ok\n'), handoff()];

function repositoryAt(path, files) {
  const root = join(scratchFolder(), path);
  cpSync(scratchRepository(files), root, { recursive: true });
  return root;
}

/** What Development was told in answer to each of its calls. */
function answersOf(mission) {
  const { messages } = mission.requestsOf('development').at(-1);
  return messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
}

const planFor = (check) => ({ ...ONE_FILE, contract: `### VAL-1: It is there\nCheck: \`${check}\`\n` });

describe('odd paths (scripted model)', () => {
  const deep = Array.from({ length: 12 }, (_, level) => `${level} ${'很长的目录'.repeat(6)}`).join('/');
  const places = {
    'with spaces, quotes and Chinese': { root: `我的 项目 (it's "new") $HOME [1]`, folder: '源 代码' },
    'of more than 2,000 bytes': { root: deep, folder: deep },
  };
  for (const [name, place] of Object.entries(places)) {
    for (const flags of [[], ['--worktree']]) {
      it(`${name} take a mission from its start to a commit${flags.length > 0 ? ', in a worktree' : ''}`, async () => {
        const [file, made, guarded] = [
          `${place.folder}/购物 车.txt`,
          `${place.folder}/新 文件.txt`,
          '旧 系统/别 动.txt',
        ];
        const root = repositoryAt(place.root, { [file]: '总额 1\n', [guarded]: '原样\n' });
        git(root, 'config', 'user.name', 'Test');
        git(root, 'config', 'user.email', 'test@example.invalid');
        const mission = await setUp({
          root,
          plan: planFor(`grep -q '总额 2' '${file}'`),
          development: inTurn(
            call('search', { pattern: '总额' }),
            call('edit', { path: file, old: '1', new: '2' }),
            write(guarded, '改了\n'),
            shell(`echo 改了 > '${guarded}'; echo 新 > '${made}'`),
            handoff(),
          ),
        });
        assertExit(await mission.run('--yes', '--forbid', '旧 系统', '--sandbox', 'required', ...flags), 0);
        const [found, , refused, run] = answersOf(mission);
        assert.ok(found.includes('购物 车.txt'), found);
        assert.match(refused, /scope forbids/);
        assert.match(run, /Read-only file system/);
        assert.deepEqual((await statusIn(root)).slices[0].paths.toSorted(), [file, made].toSorted());
        assert.ok((await mission.cli('diff', 'S1')).stdout.includes('新 文件.txt'));
        assertExit(await mission.cli('commit', '结果'), 0);
        assert.equal(git(root, 'show', `结果:${made}`), '新\n');
        assertExit(await (flags.length > 0 ? mission.cli('apply', '--yes') : mission.cli('gate')), 0);
        assert.deepEqual([readIn(root, file), readIn(root, guarded)], ['总额 2\n', '原样\n']);
      });
    }
  }

  it('longer than the system allows are refused, and stop nothing when a command makes one', async () => {
    const part = 'd'.repeat(200);
    const mission = await setUp({
      plan: ONE_FILE,
      development: inTurn(
        write('n'.repeat(300), 'x'),
        write(`${`${part}/`.repeat(30)}file`, 'x'),
        shell(`for level in $(seq 30); do mkdir ${part} && cd -P ${part} && echo x > file; done`),
        call('search', { pattern: 'x' }),
        shell(`rm -r ${part}`),
        ...FINISH,
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    const [name, path, ...others] = answersOf(mission);
    for (const answer of [name, path]) assert.match(answer, /^Error: .*too long/s);
    for (const answer of others) assert.doesNotMatch(answer, /^Error/);
    assert.deepEqual((await statusIn(mission.root)).slices[0].paths, ['out.txt']);
  });

  it('from a subfolder are read as the owner means them, and the mission is that of the whole repository', async () => {
    const mission = await setUp({
      files: {
        'apps/my web/legacy/old.txt': 'old\n',
        'apps/my web/plan/contract.md': ONE_FILE.contract,
        'apps/my web/plan/features.json': { features: ONE_FILE.features },
      },
      development: inTurn(write('apps/my web/legacy/old.txt', 'new\n'), ...FINISH),
    });
    const folder = join(mission.root, 'apps/my web');
    const cli = (...args) => longhaul(folder, args, environmentFor(mission.model));
    const plan = ['--contract', 'plan/contract.md', '--features', 'plan/features.json'];
    assertExit(await cli('run', 'Do the work.', ...plan, '--forbid', './legacy'), 3);
    const result = await cli('resume', '--yes');
    assertExit(result, 0);
    assert.equal(readIn(folder, 'legacy/old.txt'), 'old\n');
    assert.equal(existsSync(join(folder, '.agent')), false);
    assert.ok(existsSync(join(folder, /^Read (.*)$/m.exec(result.stdout)[1])), result.stdout);
    assertExit(await cli('undo', '--yes'), 0);
    assert.equal(existsSync(join(mission.root, 'out.txt')), false);
  });
});

describe(`big input, within ${CAP_MEGABYTES} MB of memory (scripted model)`, () => {
  const megabytes = IS_QUICK ? 100 : 1000;
  const logs = {
    'of lines': `yes 'a line of a log that says much the same as the one before it'`,
    'with no line end': `tr '\\0' x < /dev/zero`,
    'of random bytes': 'cat /dev/urandom',
  };
  for (const [name, source] of Object.entries(logs)) {
    it(`a log of ${megabytes} MB ${name} keeps its start and its end`, async () => {
      const cap = memoryCap(CAP_MEGABYTES);
      const command = `echo the start; ${source} | head -c ${megabytes}000000; echo; echo the end; echo ok > out.txt`;
      const mission = await setUp({
        plan: ONE_FILE,
        env: cap.env,
        development: inTurn(shell(command), async () => {
          const results = await eventsIn(mission.root, 'evidence_recorded');
          return results.some(({ evidence }) => evidence.by === 'development') ? handoff() : { text: 'I wait.' };
        }),
      });
      assertExit(await mission.run('--yes'), 0);
      cap.assertKept();
      const stored = readFileSync(mission.store('evidence/E2.txt'));
      assert.ok(stored.length <= 65 << 20);
      assert.match(stored.toString('utf8', 0, 20), /^the start\n/);
      assert.match(stored.toString('utf8', stored.length - 20), /the end\n$/);
      for (const { body } of mission.model.requests) assert.ok(JSON.stringify(body).length < 200_000);
    });
  }

  it('a file of 100 MB is refused by the tools, fenced, and brought back by an undo', async () => {
    const cap = memoryCap(CAP_MEGABYTES);
    const root = scratchRepository({ 'small.txt': 'needle\n' });
    writeFiles(root, {
      'big.log': Buffer.alloc(100_000_000, 'needle in a haystack\n'),
      'line.txt': Buffer.alloc(1e8, 'needle'),
    });
    const mission = await setUp({
      root,
      plan: ONE_FILE,
      env: cap.env,
      development: inTurn(
        call('read', { path: 'big.log' }),
        call('edit', { path: 'big.log', old: 'needle', new: 'pin' }),
        write('big.log', 'gone\n'),
        call('search', { pattern: 'needle', path: 'line.txt' }),
        call('search', { pattern: '^needle$' }),
        shell('cp big.log copy.txt && echo more >> big.log'),
        ...FINISH,
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    cap.assertKept();
    const answers = answersOf(mission);
    for (const answer of answers.slice(0, 3)) assert.match(answer, /big\.log is too large.*limit is 10000000/);
    assert.match(answers[4], /small\.txt/);
    for (const answer of answers) assert.ok(answer.length < 50_000);
    assert.match(mission.page('REPORT.md'), /copy\.txt/);
    for (const args of [['diff', 'S1'], ['undo', '--yes'], ['report']]) {
      assert.ok((await mission.cli(...args)).output.length < 50_000);
      cap.assertKept();
    }
    assert.equal(statSync(join(root, 'big.log')).size, 100_000_000);
  });

  it('a binary file is refused by the tools, reaches no model, and is undone to the byte', async () => {
    const bytes = Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n\0\0needle', 'latin1'), randomBytes(300_000)]);
    const mission = await setUp({
      files: { 'logo.png': bytes },
      plan: ONE_FILE,
      development: inTurn(
        call('read', { path: 'logo.png' }),
        call('edit', { path: 'logo.png', old: 'needle', new: 'pin' }),
        write('logo.png', 'text'),
        call('search', { pattern: '^needle$' }),
        shell('cat logo.png logo.png | tee new.png; mv new.png logo.png'),
        ...FINISH,
      ),
    });
    assertExit(await mission.run('--yes'), 0);
    for (const answer of answersOf(mission).slice(0, 3)) assert.match(answer, /logo\.png is a binary file/);
    for (const { messages } of mission.model.requests) {
      for (const { text } of messages) assert.ok(text.isWellFormed() && !text.includes('\0'));
    }
    assertExit(await mission.cli('undo', '--yes'), 0);
    assert.ok(readFileSync(join(mission.root, 'logo.png')).equals(bytes));
  });
});

describe(`a stated limit refuses within ${CAP_MEGABYTES} MB of memory, and starts nothing`, () => {
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const GIGABYTE = Symbol('a sparse file of 1 GB');
  const feature = (index) => ({ id: `f${index}`, milestone: 'm', description: 'Work.', fulfills: ['VAL-1'] });
  const cases = {
    'a goal of 1 GB': ['goal.md', GIGABYTE, /goal\.md.*5 M/],
    'a contract of 1 GB': ['contract.md', GIGABYTE, /contract\.md.*5 M/],
    'features of 1 GB': ['features.json', GIGABYTE, /features\.json.*5 M/],
    'services of 1 GB': ['.agent/services.yaml', GIGABYTE, /services\.yaml.*(5 M|too large)/],
    'settings of 1 GB': ['.agent/config.yaml', GIGABYTE, /config\.yaml.*(5 M|too large)/],
    'a contract of 2,000,000 lines': ['contract.md', ONE_FILE.contract + 'a\n'.repeat(2e6), /500,000/],
    '40,000 features': ['features.json', JSON.stringify({ features: many(40_000, feature) }), /2,000/],
    '100,000 paths in a scope': [
      'goal.md',
      `# Work\n\n## Forbidden\n\n${many(1e5, (n) => `- src/${n}/\n`).join('')}`,
      /1,000/,
    ],
    '1,000 services': [
      '.agent/services.yaml',
      `services:\n${many(1000, (n) => `  s${n}: { start: run }\n`).join('')}`,
      /200/,
    ],
    '300,000 entries in YAML': [
      '.agent/services.yaml',
      `commands:\n${many(3e5, (n) => `  c${n}: x\n`).join('')}`,
      /10,000|too (many|large)/,
    ],
  };
  for (const [name, [path, content, reason]] of Object.entries(cases)) {
    it(name, async () => {
      const cap = memoryCap(CAP_MEGABYTES);
      const files = {
        'goal.md': '# Work\n',
        'contract.md': ONE_FILE.contract,
        'features.json': { features: ONE_FILE.features },
      };
      const mission = await setUp({ files, env: cap.env });
      mkdirSync(join(mission.root, '.agent'));
      writeFileSync(join(mission.root, path), content === GIGABYTE ? '' : content);
      if (content === GIGABYTE) truncateSync(join(mission.root, path), 1e9);
      const plan = ['--goal', 'goal.md', '--contract', 'contract.md', '--features', 'features.json'];
      const result = await mission.cli('run', '--yes', ...plan);
      assertExit(result, 2);
      assert.match(result.output, reason);
      assert.ok(result.output.length < 20_000);
      cap.assertKept();
      assert.deepEqual(mission.model.requests, []);
      assertExit(await mission.cli('status'), 2);
    });
  }
});
