import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { longhaul } from '../../../../test/support/cli';
import { git, scratchFolder, scratchRepository, writeFiles } from '../../../../test/support/scratch';
import { onTerminal } from '../../../../test/support/terminal';
import { ADDS, branch, CALCULATOR, contract, HEAD, MATH, MUL, MULTIPLIES, pinned, SUBTRACTS, verify } from './project';

const SHELL = { 'sum.sh': 'echo $(($1 + $2))\n', 'test.sh': '[ "$(sh sum.sh 1 2)" = 3 ]\n', ...pinned('sh test.sh') };
const COMMENTED = { 'sum.sh': `# Adds.\n${SHELL['sum.sh']}` };

describe('longhaul verify', () => {
  it('says how each assertion is proven, and leaves no file in the repository', async () => {
    const root = branch(CALCULATOR, {
      'src/math.js': MATH + MUL,
      'test/math.test.js': HEAD + ADDS + SUBTRACTS + MULTIPLIES,
    });
    const files = () => readdirSync(root, { recursive: true }).sort();
    const before = files();
    const claims = contract('Kind: new\nCheck: `node --test`', 'Kind: keep\nCheck: `grep -q add src/math.js`');
    const { code, stdout, stderr } = await longhaul(root, ['verify', ...claims]);
    assert.equal(code, 0, stdout + stderr);
    assert.match(
      stdout,
      /^\*\*Holds:\*\* 2 changed files, against `main` at \w{10}\.\n\nNew behaviour is shown: `VAL-M-001`/,
    );
    assert.match(stdout, /- VAL-M-001: red-green \(Claim 1\)\n- VAL-M-002: kept \(Claim 2\)/);
    assert.ok(stderr.indexOf('test: node --test') < stderr.indexOf('$ node --test'));
    assert.equal(
      stderr.match(/\$ node --test/g).length,
      4,
      'The suite and the equal check share each of the four runs',
    );
    assert.deepEqual(files(), before);
  });

  it('does not hold while an assertion has no check', async () => {
    const { code, stdout } = await longhaul(branch(SHELL, COMMENTED), ['verify', ...contract('It looks right.')]);
    assert.equal(code, 1);
    assert.match(stdout, /^\*\*Not fully proven:[^]*VAL-M-001 has no check/);
  });

  it('compares with where the branch left main, or with HEAD for uncommitted changes on main', async () => {
    const root = branch(SHELL, COMMENTED);
    const start = git(root, 'rev-parse', 'main').trim();
    git(root, 'checkout', '-q', 'main');
    writeFiles(root, { 'test.sh': 'true\n' });
    assert.equal((await verify(root)).base.name, 'HEAD');
    git(root, 'commit', '-qam', 'Move on');
    git(root, 'checkout', '-q', 'work');
    const { base, changedFiles, holds } = await verify(root, '--base', 'main');
    assert.deepEqual([base.commit, changedFiles, holds], [start, 1, true]);
  });

  it('runs a saved proof again, and trusts no result in it', async () => {
    const root = branch(SHELL, COMMENTED);
    await verify(root, '--save', 'proof.json');
    const { _type, predicate } = JSON.parse(readFileSync(join(root, 'proof.json'), 'utf8'));
    assert.deepEqual([_type, predicate.result], ['https://in-toto.io/Statement/v1', 'PASSED']);
    git(root, 'add', 'proof.json');
    git(root, 'commit', '-qm', 'Add the proof');
    const clone = scratchFolder();
    git(clone, 'clone', '-q', root, '.');
    const same = await verify(clone, '--proof', 'proof.json');
    assert.deepEqual([same.holds, same.matchesProof], [true, true]);

    writeFiles(clone, { 'sum.sh': 'echo 0\n' });
    const { code, stdout } = await longhaul(clone, ['verify', '--proof', 'proof.json']);
    assert.equal(code, 1);
    assert.match(stdout, /Does not hold[^]*These are not the files that the proof records/);
  });

  it("runs the base's commands that a proof leaves out, and says what its base leaves out", async () => {
    const root = branch(SHELL, COMMENTED);
    writeFiles(root, { 'sum.sh': 'echo 0\n' });
    const folder = scratchFolder({ 'services.yaml': 'commands:\n  test: node -e 0\n' });
    const [services, proof] = [join(folder, 'services.yaml'), join(folder, 'proof.json')];
    assert.ok((await verify(root, '--base', 'HEAD', '--services', services, '--save', proof)).holds);
    const { regressions, warnings } = await verify(root, '--proof', proof);
    assert.deepEqual(regressions, ['sh test.sh']);
    assert.match(warnings[0], /1 earlier commit went unverified/);
  });

  it('counts a checking script as a test when another script runs it', async () => {
    const base = { ...SHELL, 'test.sh': 'sh "$(dirname "$0")/check.sh"\n', 'check.sh': SHELL['test.sh'] };
    const { kinds } = await verify(branch(base, { 'sum.sh': 'echo 0\n', 'check.sh': 'true\n' }));
    assert.deepEqual(kinds, ['changed_expectation']);
  });

  it('does not excuse an old failure on which the command branches', async () => {
    const base = { ...CALCULATOR, 'test/old.test.js': 'throw 1;\n', ...pinned('node --test || sh more.sh') };
    const { problems } = await verify(branch({ ...base, 'more.sh': 'true\n' }, { 'src/math.js': MATH + MUL }));
    assert.match(problems[0].message, /acts on its exit code/);
  });

  it('asks on a terminal, and runs nothing if the answer is no', async () => {
    const { shows, type, ended } = onTerminal({ root: branch(SHELL, COMMENTED), model: {} }, ['verify']);
    await shows('Run them?');
    type('n\n');
    const { code, output } = await ended;
    assert.equal(code, 1);
    assert.match(output, /test: sh test\.sh[^]*Nothing was run/);
    assert.doesNotMatch(output, /\$ sh test/);
  });

  it('exits with 2 on bad input', async () => {
    const root = scratchRepository({ ...SHELL, 'other.json': {} });
    for (const [args, message] of [
      [[], /no uncommitted changes/],
      [['--base', 'nowhere'], /no commit "nowhere"/],
      [['--may-change', ''], /It is empty/],
      [['--proof', 'other.json'], /other\.json is not a proof/],
      [['--save', 'sum.sh'], /sum\.sh exists and is not a proof/],
    ]) {
      const { code, stderr } = await longhaul(root, ['verify', ...args]);
      assert.equal(code, 2);
      assert.match(stderr, message);
    }
  });
});
