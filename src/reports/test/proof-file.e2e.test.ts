import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { statusIn } from '../../../test/support/cli';
import { assertExit, call, handoff, inTurn, lastEvidence, setUp, shell, write } from '../../../test/support/missions';
import { git, scratchFolder, writeFiles } from '../../../test/support/scratch';
import { ADDS, CALCULATOR, HEAD, MATH, MUL, MULTIPLIES, SUBTRACTS, verify } from '../../features/proof/test/project';

const planOf = (assertions) => ({
  contract: assertions.map((lines, at) => `### VAL-${at + 1}: Claim ${at + 1}\n${lines}\n`).join('\n'),
  features: [
    { id: 'mul', milestone: 'm1', description: 'Multiply.', fulfills: assertions.map((_, at) => `VAL-${at + 1}`) },
  ],
});
const NEW = 'Kind: new\nCheck: `node --test test/mul.test.js`';
const addMul = (source) => [write('src/math.js', source + MUL), write('test/mul.test.js', HEAD + MULTIPLIES)];

/** Commits the mission's result, and clones its branch. */
async function cloneOfResult(mission) {
  assertExit(await mission.cli('commit', 'result'), 0);
  const clone = scratchFolder();
  git(clone, 'clone', '-q', '-b', 'result', mission.root, '.');
  return clone;
}

async function assertHolds(folder, mission) {
  const result = await verify(folder, '--proof', mission.path('proof.json'));
  assert.deepEqual([result.problems, result.holds, result.code], [[], true, 0]);
  return result;
}

describe("a mission's proof.json (scripted model)", function () {
  this.timeout(240_000);

  it('holds again, with what was observed, waived, accepted or uncommitted, until the mission is reopened', async () => {
    const owners = `// The owner's remark.\n\n\n\n\n${MATH}`;
    const mission = await setUp({
      files: CALCULATOR,
      plan: planOf([NEW, 'Kind: keep\nCheck: `node -e "require(\'./src/math\')"`', 'It reads well.', 'Check: `false`']),
      development: inTurn(
        ...addMul(owners.replace('a - b', 'b - a')),
        write('test/math.test.js', HEAD + ADDS + SUBTRACTS.replace('3, 2', '2, 3')),
        handoff('Add mul\n\nPrices need it:\n- `sub` now takes\n  its arguments the other way round.'),
      ),
      behaviour: inTurn(shell('cat src/math.js'), (request) =>
        call('verdict', {
          assertions: [{ id: 'VAL-3', passed: true, evidence: [lastEvidence(request)], reason: 'It does.' }],
        }),
      ),
    });
    writeFiles(mission.root, { 'src/math.js': owners, 'notes.txt': 'Mine.\n' });
    assertExit(await mission.run(), 3);
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('waive', 'VAL-4', 'Not today.'), 0);
    assertExit(await mission.cli('resume', '--yes'), 3);
    assert.ok(!existsSync(mission.path('proof.json')));
    assertExit(await mission.cli('approve'), 0);
    assertExit(await mission.cli('resume', '--yes'), 0);

    const text = mission.page('proof.json');
    const { _type, subject, predicate } = JSON.parse(text);
    assert.equal(_type, 'https://in-toto.io/Statement/v1');
    assert.match(subject[0].digest.gitTree, /^[\da-f]{40}$/);
    assert.equal(predicate.configuration[0].digest.gitCommit, git(mission.root, 'rev-parse', 'HEAD').trim());
    assert.deepEqual([predicate.result, predicate.passedTests.length], ['WARNED', 3]);
    assert.doesNotMatch(text, /\/tmp\/|owner's remark/);

    const proofs = ['red-green', 'kept', 'observed', null];
    const ofEach = (assertions) => Object.values(assertions).map(({ proof }) => proof);
    assert.deepEqual(ofEach((await statusIn(mission.root)).assertions), proofs);
    assert.deepEqual(ofEach(JSON.parse(mission.page('validation-state.json')).assertions), proofs);
    assert.match((await mission.cli('status')).stdout, /Claim 1 \(red-green\)[^]*red-green: its check fails without/);
    assert.match(mission.page('ACCEPTANCE.md'), /VAL-1.*with the change.*exited with 0.*without the change.*with 1/);
    const [report] = mission.page('REPORT.md').split('<details>');
    assert.match(
      report,
      /^\*\*Done\.\*\* 3 of 4 requirements are met, and 3 tests pass\.\n\n## Accepted by the owner/m,
    );
    assert.match(report, /Add mul\.\n\nPrices need it:\n- `sub` now takes its arguments the other way round\.\n/);
    assert.match(report, /No documentation changed[^]*3 tests \(2 before\)[^]*removed: `test\/math.test.js`/);
    assert.doesNotMatch(report, /\bE\d+\b|as they were before/);

    const here = await assertHolds(mission.root, mission);
    assert.ok(here.matchesProof);
    assert.match(here.warnings.join('\n'), /notes\.txt, src\/math\.js[^]*observed.*VAL-3[^]*waived it: VAL-4/);
    await assertHolds(await cloneOfResult(mission), mission);

    rmSync(join(mission.root, '.agent/missions'), { recursive: true });
    assertExit(await mission.cli('resume'), 0);
    assert.equal(mission.page('proof.json'), text);
    assertExit(await mission.cli('undo', 'S1', '--yes'), 0);
    assert.ok(!existsSync(mission.path('proof.json')));
  });

  it('holds for a mission in a repository with no commit', async () => {
    const root = scratchFolder(CALCULATOR);
    git(root, 'init', '-q');
    const mission = await setUp({ root, plan: planOf([NEW]), development: inTurn(...addMul(MATH), handoff()) });
    assertExit(await mission.run('--yes'), 0);
    assert.equal(JSON.parse(mission.page('proof.json')).predicate.result, 'PASSED');
    assert.ok((await assertHolds(root, mission)).matchesProof);
    git(root, 'add', '-A');
    git(root, 'commit', '-qm', 'Everything');
    const clone = scratchFolder();
    git(clone, 'clone', '-q', root, '.');
    await assertHolds(clone, mission);
  });

  it('holds for a mission in a worktree, which did without a test script that cannot run', async () => {
    const development = inTurn(write('src/math.js', `${MATH}// Tidied.\n`), handoff());
    const { '.agent/services.yaml': services, ...files } = CALCULATOR;
    const mission = await setUp({
      files: { ...files, 'package.json': { scripts: { test: 'no-such-runner' } } },
      plan: planOf(['Check: `node --test`']),
      development,
    });
    writeFiles(mission.root, { '.agent/services.yaml': services });
    assertExit(await mission.run('--yes', '--worktree'), 0);
    assert.match(mission.page('REPORT.md'), /^# .*\n\n\*\*Done\.\*\* .*No new behaviour was shown/);
    await assertHolds(await cloneOfResult(mission), mission);
    assertExit(await mission.cli('apply', '--yes'), 0);
    assert.ok((await assertHolds(mission.root, mission)).matchesProof);
  });
});
