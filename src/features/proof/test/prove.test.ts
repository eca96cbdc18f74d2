import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, scratchRepository } from '../../../../test/support/scratch';
import { appliesOnly, linuxOnly } from '../../../../test/support/skips';
import { MAX_STORED_BYTES } from '../../../platform/workspace/snapshots/stand-ins';
import { useCheckouts } from '../../../platform/workspace/test/checkouts';
import { never, serve } from '../../../platform/workspace/test/servers';
import { proofPlan } from '../model/plan';
import { prove } from '../run/prove';

describe('prove', () => {
  const { checkoutOf, missionOf } = useCheckouts();

  async function setUp(commands, files = {}) {
    const root = scratchRepository({ 'value.txt': '1\n', 'test.sh': 'grep -q 1 out.txt\n', ...files });
    const { checkout, trees, base, edited } = await checkoutOf(root, {
      install: commands.install && { command: commands.install },
    });
    const project = { commands: { build: 'cp value.txt out.txt', test: 'sh test.sh', ...commands }, services: [] };
    const plan = proofPlan(project, [], { timeoutSeconds: 60, testPaths: [], testsMayChange: [] });
    return async (texts, earlierRuns = [], checks = []) => {
      const [tested, built] = [[], []];
      const log = {
        find: (key) => earlierRuns.find((run) => run.key === key),
        record(experiment, { command, kind }, execute) {
          if (kind === 'build') built.push(experiment);
          if (command === 'sh test.sh') tested.push(experiment);
          return execute();
        },
      };
      const assertions = checks.map((check, at) => ({ id: `VAL-${at}`, title: check, check }));
      const request = {
        from: base,
        to: await edited(texts),
        plan: { ...plan, assertions },
        trees,
        checkout,
        log,
        findsRedTests: true,
        cores: 3,
      };
      return { ...(await prove(request, new AbortController().signal)), tested, built };
    };
  }

  it('builds each tree before its tests, and runs nothing that an earlier proof has run', async () => {
    const proveChange = await setUp({});
    const first = await proveChange({ 'value.txt': '12\n' });
    assert.deepEqual([first.verdict.holds, first.tested.length], [true, 2]);
    const second = await proveChange({ 'value.txt': '12\n', 'test.sh': 'grep -q 12 out.txt\n' }, first.runs);
    assert.deepEqual([second.verdict.redGreenTests, second.tested], [['sh test.sh'], ['final', 'red']]);
  });

  it("puts back what a tree's build made, and not another tree's, instead of building it again", async function () {
    linuxOnly(this);
    const proveChange = await setUp({
      build: 'mkdir -p out/empty && cp value.txt out.txt && ln -s ../out.txt out/alias',
    });
    const check = 'test -d out/empty && test -L out/alias && grep -q 12 out/alias';
    const first = await proveChange({ 'value.txt': '12\n' }, [], ['grep -q 2 out.txt && echo spoilt > out.txt']);
    assert.deepEqual(first.built, ['baseline', 'final']);
    const second = await proveChange({ 'value.txt': '12\n' }, first.runs, [`${check} && ! test out.txt -ot value.txt`]);
    assert.deepEqual([second.built, second.verdict.assertions[0].proof], [[], 'red-green']);
  });

  it('gives a saved build to another checkout, unless the copy has been changed', async function () {
    const root = scratchRepository({ 'value.txt': '1\n' });
    const first = await checkoutOf(root);
    appliesOnly(this, "where a sandbox shows each checkout at the project's path", first.root === root);
    const second = await checkoutOf(root, { snapshotDir: first.trees.snapshotDir, base: first.base });
    for (const each of [first, second]) await each.switchTo();
    await first.sh('echo built > out.txt');
    await first.saveBuild('one');
    assert.deepEqual([await second.restoreBuild('two'), await second.restoreBuild('one')], [false, true]);
    assert.equal(await second.sh('cat out.txt'), 'built');
    execSync('find . -path "*/builds/*/out.txt" -exec truncate -s 0 {} +', { cwd: process.env.XDG_DATA_HOME });
    assert.equal(await second.restoreBuild('one'), false);
  });

  it('saves a build only if it is seen to have no effect outside the checkout', async function () {
    linuxOnly(this);
    const [server, shared] = [await serve((_, reply) => reply.end()), scratchFolder()];
    const manifest = { scripts: { build: 'npm run compile', compile: 'echo > out.txt' } };
    const { switchTo, runBuild, saveBuild, restoreBuild } = await checkoutOf(
      scratchRepository({ 'package.json': manifest }),
    );
    const expected = {
      'npm run build': true,
      'echo > $TMPDIR/a && rm $TMPDIR/a': true,
      'echo > $TMPDIR/a': false,
      'echo > ~/a': false,
      'echo > ~/.m2/repository/a': false,
      [`mkdir out && echo > ${shared}/a`]: false,
      [`mkdir out && touch ${shared}/b 2>/dev/null`]: false,
      [`touch ${shared}/c; true`]: false,
      [`curl -s ${server.url}`]: false,
    };
    for (const [command, isSaved] of Object.entries(expected)) {
      await switchTo();
      const { exitCode, output } = await runBuild({ command, timeoutSeconds: 120 }, never);
      await saveBuild(command);
      assert.deepEqual([exitCode, await restoreBuild(command)], [0, isSaved], `${command}\n${output}`);
    }
    await server.close();
    assert.deepEqual(readdirSync(shared), ['a', 'b', 'c']);
  });

  it('does not fail a build for a closed folder, whatever its error says', async function () {
    linuxOnly(this);
    const { switchTo, edited, runBuild } = await checkoutOf(scratchRepository({ 'build.sh': 'true' }));
    const download = `touch ${scratchFolder()}/a 2>/dev/null || { echo No such file or directory; exit 1; }`;
    for (const tree of [undefined, await edited({ 'build.sh': download })]) {
      await switchTo(tree);
      assert.equal((await runBuild({ command: 'sh build.sh', timeoutSeconds: 120 }, never)).exitCode, 0);
    }
  });

  it('saves no build that links to files outside the checkout', async () => {
    const { switchTo, sh, saveBuild, restoreBuild } = await checkoutOf(scratchRepository({ 'value.txt': '1\n' }));
    await switchTo();
    await sh(`ln -s ${scratchFolder()} out`);
    await saveBuild('one');
    await switchTo();
    assert.equal(await restoreBuild('one'), false);
  });

  it('puts back what a build wrote over a file that is too large for the snapshots', async () => {
    const root = scratchRepository({ 'value.txt': '1\n' });
    writeFileSync(join(root, 'app'), Buffer.alloc(MAX_STORED_BYTES + 1));
    const mission = await missionOf(root);
    await mission.save();
    const { switchTo, sh, saveBuild, restoreBuild } = await mission.checkout();
    await switchTo();
    await sh('echo built > app.o && cp app.o app');
    await saveBuild('one');
    await switchTo();
    assert.equal(await restoreBuild('one'), true);
    await sh('cmp app.o app');
  });

  it('builds again if the build may write outside the checkout, or changes tracked files', async () => {
    const outside = join(scratchFolder(), 'out.txt');
    const files = {
      'build.sh': `cp value.txt out.txt; cp value.txt ${outside}`,
      'hidden.sh': `cp value.txt ${outside}`,
    };
    for (const build of [
      'sh build.sh',
      'cat hidden.sh | sh',
      `cat hidden.sh | sh; cp value.txt out.txt; echo >> hidden.sh`,
    ]) {
      const proveChange = await setUp({ build, test: 'true' }, files);
      const first = await proveChange({ 'value.txt': '12\n' }, [], [`grep -q 2 ${outside}`]);
      const second = await proveChange({ 'value.txt': '12\n' }, first.runs, [`grep -q 12 ${outside}`]);
      assert.equal(second.verdict.assertions[0].proof, 'red-green', build);
      assert.equal(second.built[0], 'final', build);
    }
  });

  describe('with commands that are slow', () => {
    /** Proves a change after each command has passed slowly on the old tree. Each script runs only on the new one. */
    async function proveWith(scripts, onOldTree = 'true') {
      const commands = Object.fromEntries(Object.keys(scripts).map((name) => [name, `sh ${name}.sh`]));
      const files = Object.entries(scripts).map(([name, text]) => [
        `${name}.sh`,
        `grep -q 2 value.txt || { ${onOldTree}; exit 0; }\n${text}\n`,
      ]);
      const proveChange = await setUp(commands, { '.gitignore': '*.mark\nout.txt\n', ...Object.fromEntries(files) });
      const before = (await proveChange({})).runs.map((run) => ({ ...run, result: { ...run.result, seconds: 10 } }));
      return proveChange({ 'value.txt': '12\n' }, before);
    }
    const meet = (own, other) => `touch ${own}.mark; until [ -e ${other}.mark ]; do sleep 0.05; done`;

    it('runs the lint and the tests at the same time, once each', async () => {
      const { verdict, tested } = await proveWith({ lint: meet('lint', 'test'), test: meet('test', 'lint') });
      assert.deepEqual([verdict.holds, tested], [true, ['final']]);
    });

    it('runs a test again alone if it failed beside the lint, and does not call it flaky', async () => {
      const { verdict, tested } = await proveWith({
        lint: `touch busy.mark; ${meet('lint', 'tried')}; rm busy.mark`,
        test: `${meet('test', 'lint')}; test ! -e busy.mark; code=$?; touch tried.mark; exit $code`,
      });
      assert.deepEqual([verdict.problems, tested], [[], ['final', 'final']]);
    });

    it('runs a suite again alone if it found fewer tests beside the lint', async () => {
      const print = (count) => `echo 'TAP version 13'; seq ${count} | sed 's/.*/ok & - test &/'; echo 1..${count}`;
      const { verdict, tested } = await proveWith(
        {
          lint: `touch busy.mark; ${meet('lint', 'tried')}; rm busy.mark`,
          test: `${meet('test', 'lint')}; n=2; [ ! -e busy.mark ] || n=1; touch tried.mark; ${print('$n')}`,
        },
        print(2),
      );
      assert.deepEqual([verdict.problems, tested], [[], ['final', 'final']]);
    });

    it('does not count a pass on files that the lint has rewritten', async () => {
      const { verdict, observations } = await proveWith({
        lint: 'echo 123 > value.txt; touch lint.mark',
        test: 'for _ in $(seq 40); do [ -e lint.mark ] || sleep 0.05; done; grep -q 3 value.txt',
      });
      assert.equal(verdict.holds, false);
      assert.equal(observations.commands.find(({ command }) => command.name === 'test').results.final.exitCode, 1);
    });
  });

  it('remembers a failed install along with the runs that it reuses', async () => {
    const proveChange = await setUp({ install: 'false' });
    const first = await proveChange({ 'value.txt': '12\n' });
    const { verdict, tested } = await proveChange({ 'value.txt': '12\n' }, first.runs);
    assert.deepEqual([verdict.problems.map(({ kind }) => kind), tested], [['install_failed'], []]);
  });
});
