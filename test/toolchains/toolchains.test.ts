import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { eventsIn, readIn, statusIn } from '../support/cli';
import { allText, assertExit, call, handoff, inTurn, lastEvidence, setUp, shell, write } from '../support/missions';
import { git, scratchFolder, writeFiles } from '../support/scratch';
import { needs } from '../support/skips';
import { PROJECTS } from './projects';

const LONGHAUL = join(__dirname, '../..');

/** No command becomes a job, however slow the machine. */
const CONFIG = { '.agent/config.yaml': 'timeouts:\n  backgroundSeconds: 600\ngate:\n  docs: false\n' };

function need(test, ...probes) {
  for (const probe of probes) needs(test, `a working "${probe}"`, spawnSync('sh', ['-c', probe]).status === 0);
}

const SANDBOX = process.platform === 'linux' ? 'bwrap --version' : 'command -v sandbox-exec';

/** One assertion with a check, and one that Acceptance must try by running the same command. */
function planFor(check) {
  return {
    contract: `### VAL-1: The tests pass\nCheck: \`${check}\`\n\n### VAL-2: It works when it is tried\nSurface: cli\n`,
    features: [{ id: 'mend', milestone: 'm1', description: 'Mend it.', fulfills: ['VAL-1', 'VAL-2'] }],
  };
}

function trying(command) {
  return (request) => {
    if (!request.messages.some(({ role }) => role === 'tool')) return shell(command);
    const passed = /exit(ed with| code)? 0/i.test(request.messages.at(-1).text);
    return call('verdict', {
      assertions: [{ id: 'VAL-2', passed, evidence: [lastEvidence(request)], reason: 'I ran it.' }],
    });
  };
}

async function detected(mission) {
  assertExit(await mission.cli('init'), 0);
  return parse(readIn(mission.root, '.agent/services.yaml')).commands;
}

/** Done at the first attempt, with nothing but these files in the slice and no word from the fence. */
async function assertSmooth(mission, result, paths) {
  assertExit(result, 0);
  const { slices, violations } = await statusIn(mission.root);
  assert.deepEqual(violations, []);
  assert.deepEqual(
    slices.map((slice) => slice.paths.toSorted()),
    [paths.toSorted()],
  );
  const results = (await eventsIn(mission.root, 'evidence_recorded')).map(({ evidence }) => evidence);
  // A reviewer's build output is taken back like any change of its own, and its result still counts.
  const isBuildOutput = (notice) => /a review must leave the repository as it is: (target\/[^,]+(, |$))+$/.test(notice);
  assert.deepEqual(
    results.filter(({ tainted, notices = [] }) => tainted || !notices.every(isBuildOutput)),
    [],
  );
  const decided = await eventsIn(mission.root, 'trial_decided');
  for (const { evidence } of decided) assert.equal(results.find(({ id }) => id === evidence).exitCode, 0);
  assert.equal((await eventsIn(mission.root, 'validation_started')).length, 2, result.output);
}

describe('missions on real toolchains, in the sandbox (scripted model)', () => {
  for (const [name, project] of Object.entries(PROJECTS)) {
    const { probe, files, ignored, source, fresh, scope, commands } = project;
    const ways = {
      'in a scope': { more: { '.gitignore': ignored }, flags: [] },
      'whose build output git does not ignore': { more: {}, flags: [] },
      'in a worktree': { more: { '.gitignore': ignored }, flags: ['--worktree'] },
    };
    for (const [way, { more, flags }] of Object.entries(ways)) {
      it(`${name}, ${way}`, async function () {
        need(this, SANDBOX, probe);
        const mission = await setUp({
          files: { ...files, ...more, ...CONFIG },
          plan: planFor(commands.test),
          development: inTurn(
            shell(commands.test),
            write(...fresh),
            call('edit', { path: source, old: 'a - b', new: 'a + b' }),
            shell(commands.test),
            handoff(),
          ),
          behaviour: trying(commands.test),
        });
        assert.deepEqual(await detected(mission), commands);
        const fence = Object.entries(scope).flatMap(([kind, globs]) => globs.flatMap((glob) => [`--${kind}`, glob]));
        const result = await mission.run('--yes', '--sandbox', 'required', ...fence, ...flags);
        await assertSmooth(mission, result, [source, fresh[0]]);
        const baseline = (await eventsIn(mission.root, 'evidence_recorded')).map(({ evidence }) => evidence);
        assert.match(baseline.find(({ command }) => command === commands.test).faults.join(), /sum/i);
        assert.match(allText(mission.requestsOf('development')[1]), /sum/i);
      });
    }
  }

  it('a copy of Longhaul', async function () {
    need(this, SANDBOX);
    const root = scratchFolder();
    for (const path of git(LONGHAUL, 'ls-files', '-z').split('\0').filter(Boolean))
      cpSync(join(LONGHAUL, path), join(root, path));
    symlinkSync(realpathSync(join(LONGHAUL, 'node_modules')), join(root, 'node_modules'));
    writeFiles(root, { ...CONFIG, '.gitignore': `${readIn(root, '.gitignore')}node_modules\n` });
    git(root, 'init', '-q', '-b', 'main');
    git(root, 'add', '-A');
    git(root, 'commit', '-qm', 'Start');

    const [source, test] = ['src/lib/suggestion.ts', 'src/lib/test/shout.test.ts'];
    const shout = '\nexport function shout(text: string): string {\n  return `${text.toUpperCase()}!`;\n}\n';
    const unitTest =
      "import assert from 'node:assert/strict';\nimport { shout } from '../suggestion';\n\n" +
      "it('shouts', () => assert.equal(shout('done'), 'DONE!'));\n";
    const check = `npx mocha ${test}`;
    const mission = await setUp({
      root,
      plan: planFor(check),
      development: inTurn(
        write(source, readFileSync(join(root, source), 'utf8') + shout),
        write(test, unitTest),
        shell(check),
        handoff(),
      ),
      behaviour: trying(check),
    });
    assert.deepEqual(await detected(mission), {
      install: 'npm ci',
      test: 'npm test',
      lint: 'npm run lint',
      typecheck: 'npm run types',
      build: 'npm run build',
    });
    // The whole of its tests and checks would take an hour, so each is narrowed to one file.
    const commands = {
      build: 'npm run build',
      typecheck: `npx tsc -p tsconfig.one.json`,
      test: 'npx mocha src/core/test/scope.test.ts',
    };
    writeFiles(root, {
      '.agent/services.yaml': { commands },
      'tsconfig.one.json': { extends: './tsconfig.json', include: [source] },
    });
    const fence = ['--allow', 'src/lib', '--forbid', 'test/fixtures'];
    await assertSmooth(mission, await mission.run('--yes', '--sandbox', 'required', ...fence), [source, test]);
  });
});
