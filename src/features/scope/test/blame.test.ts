import assert from 'node:assert/strict';
import { advance, journal, plan } from '../../../../test/support/played-journal';
import { openSlice } from '../../../core/mission';
import { claimsOf, noticesOf, othersWork, ruleOn, violationsOf } from '../model/fence/blame';

const SCOPED = { ...plan, goal: { ...plan.goal, scope: { allow: ['src'], forbid: ['src/pay'] } } };
const [ALLOWED, FORBIDDEN, OUTSIDE, RESERVED] = ['src/a.js', 'src/pay/b.js', 'docs/c.md', '.agent/config.yaml'];
const EACH = [ALLOWED, FORBIDDEN, OUTSIDE, RESERVED];

function missionAt(stage: 'baseline' | 'between slices' | 'slice', options = {}) {
  const played = journal(options, { plan: SCOPED });
  advance(played);
  played.record({ type: 'plan_approved', plan: SCOPED, unattended: false });
  if (stage !== 'baseline') advance(played);
  if (stage === 'slice') advance(played);
  assert.equal(openSlice(played.mission) !== undefined, stage === 'slice');
  return played;
}

const source = (by, more = {}) => ({ id: 'E1', by, command: 'make', kind: 'alone', before: 'tree', ...more }) as const;
const changed = (paths, kind = 'modified') => paths.map((path) => ({ path, kind }));
const rulings = (ruled) => Object.fromEntries(ruled.map(({ path, ruling }) => [path, ruling]));

describe('a change under a command', () => {
  const RULINGS = [
    ['development', 'modified', 'enforce', ['keep', 'undo', 'flag', 'undo']],
    ['development', 'added', 'enforce', ['keep', 'undo', 'flag', 'undo']],
    ['development', 'modified', 'flag', ['keep', 'flag', 'flag', 'undo']],
    ['acceptance', 'modified', 'flag', ['undo', 'undo', 'undo', 'undo']],
    ['runner', 'modified', 'enforce', ['keep', 'undo', 'flag', 'undo']],
    ['runner', 'added', 'enforce', ['keep', 'undo', 'keep', 'undo']],
  ];
  for (const [by, kind, fence, expected] of RULINGS) {
    it(`is ruled on by its path when ${by} has ${kind} it and the fence is set to ${fence}`, () => {
      const { mission } = missionAt('slice', { fence });
      const ruled = ruleOn(mission, source(by), changed(EACH, kind));
      assert.deepEqual(Object.values(rulings(ruled)), expected);
    });
  }

  it('is flagged rather than undone when git has checked it out', () => {
    const { mission } = missionAt('slice');
    const ruled = ruleOn(mission, source('acceptance'), changed([ALLOWED, FORBIDDEN]), new Set([FORBIDDEN]));
    assert.deepEqual(rulings(ruled), { [ALLOWED]: 'undo', [FORBIDDEN]: 'flag' });
  });

  it("is a build's output outside the scope, but Development's only in a folder that is named as one", () => {
    const { mission, record } = missionAt('slice');
    record({ type: 'files_churned', paths: ['target/', 'web/', 'bin/__snapshots__/', 'src/pay/dist/'] });
    const [built, others] = [
      ['target/a.o', 'web/dist/a.js'],
      ['web/page.html', 'bin/__snapshots__/a.snap'],
    ];
    const counted = (by) =>
      Object.keys(rulings(ruleOn(mission, source(by), changed([...built, ...others, 'src/pay/dist/a']))));
    assert.deepEqual(counted('runner'), ['src/pay/dist/a']);
    assert.deepEqual(counted('development'), [...others, 'src/pay/dist/a']);
    assert.deepEqual(counted('acceptance'), [...built, ...others, 'src/pay/dist/a']);
  });

  it("counts against a service only if it is forbidden or reserved, and not the runner's own record", () => {
    const { mission } = missionAt('slice');
    const changes = changed([...EACH, '.agent/missions/m/STATUS.md']);
    const ruled = ruleOn(mission, source('runner', { kind: 'service' }), changes);
    assert.deepEqual(rulings(ruled), { [FORBIDDEN]: 'undo', [RESERVED]: 'undo' });
  });

  it("is a service's data, unless it is forbidden, the mission's own or named by the command", () => {
    const { mission, record } = missionAt('slice');
    record({ type: 'files_changed', paths: ['src/seed.csv'] });
    const beside = source('acceptance', { kind: 'beside services', command: 'rm logs/named.db' });
    const changes = changed(['shop.db', 'src/pay/shop.db', 'src/seed.csv', 'logs/named.db', ALLOWED]);
    assert.deepEqual(Object.keys(rulings(ruleOn(mission, beside, changes))), [
      'src/pay/shop.db',
      'src/seed.csv',
      'logs/named.db',
      ALLOWED,
    ]);
  });
});

describe("others' work", () => {
  const { mission } = missionAt('slice');
  const owner = (hasSaved, isBusyWith) => ({ hasSaved: () => hasSaved, isBusyWith: () => isBusyWith });

  it('is whatever the editor has saved', () => {
    assert.deepEqual(EACH.filter(othersWork(mission, 'development', owner(true, false))), EACH);
  });

  it('is an unguarded file that the owner is busy with, under any command but those of Development', () => {
    assert.deepEqual(EACH.filter(othersWork(mission, 'development', owner(false, true))), []);
    assert.deepEqual(EACH.filter(othersWork(mission, 'runner', owner(false, true))), [ALLOWED, OUTSIDE]);
  });

  it("is another mission's record, even when its id begins with this one's", () => {
    const paths = ['m', 'm2'].map((id) => `.agent/missions/${id}/GOAL.md`);
    assert.deepEqual(paths.filter(othersWork(mission, 'development', owner(false, false))), [paths[1]]);
  });
});

describe('a change that stays', () => {
  const editsOf = (paths) => paths.map((path) => ({ path, after: '100644 1' }));
  const claims = (mission, by, paths) => claimsOf(mission, { id: 'E1', by }, editsOf(paths));
  const changed = (paths) => [{ type: 'files_changed', paths, edits: editsOf(paths), command: 'E1' }];

  it("counts as generated before the baseline, and no slice's work later unless Development made it", () => {
    const played = missionAt('baseline');
    const [generated, ...others] = claims(played.mission, 'runner', ['src/built.js']);
    assert.deepEqual([generated, others], [{ type: 'files_churned', paths: ['src/built.js'] }, []]);
    played.record(generated);
    while (!openSlice(played.mission)) advance(played);
    const paths = ['src/built.js', ALLOWED];
    assert.deepEqual(claims(played.mission, 'runner', paths), changed([ALLOWED]));
    assert.deepEqual(claims(played.mission, 'development', paths), changed(paths));
  });

  it("is nobody's between slices", () => {
    assert.deepEqual(claims(missionAt('between slices').mission, 'runner', [ALLOWED]), []);
  });
});

describe('violations', () => {
  const { mission } = missionAt('slice');
  const violationsBy = (who, paths, reverted = []) =>
    violationsOf(who, ruleOn(mission, who, changed(paths)), 'P1', new Set(reverted));

  it('name the patch of what was undone, and tell an out-of-scope change that stays from one that was put back', () => {
    const violations = violationsBy(source('development'), [...EACH, 'old.md'], ['old.md']);
    assert.deepEqual(
      violations.map(({ path, outcome, patch, evidence }) => [path, outcome, patch, evidence]),
      [
        [FORBIDDEN, 'undone', 'P1', 'E1'],
        [RESERVED, 'undone', 'P1', 'E1'],
        [OUTSIDE, 'kept', undefined, 'E1'],
        ['old.md', 'reverted', undefined, 'E1'],
      ],
    );
  });

  it('of a review are only the guarded paths, although all that it changed is undone', () => {
    const paths = violationsBy(source('acceptance'), EACH).map(({ path }) => path);
    assert.deepEqual(paths, [FORBIDDEN, RESERVED]);
  });

  it('are cut short when undone, but never lose an out-of-scope change, which holds the gate', () => {
    const many = (folder) => Array.from({ length: 300 }, (_, index) => `${folder}/${index}`);
    const outcomes = violationsBy(source('development'), [...many('src/pay'), ...many('docs')]).map((v) => v.outcome);
    assert.deepEqual(
      ['undone', 'kept'].map((outcome) => outcomes.filter((each) => each === outcome).length),
      [200, 300],
    );
  });

  it('are told to the agent with the reason that fits its role', () => {
    assert.deepEqual(noticesOf('development', [], []), []);
    assert.match(noticesOf('acceptance', [ALLOWED], []).join(), /a review must leave .*src\/a\.js/);
    assert.match(noticesOf('development', [FORBIDDEN], [OUTSIDE]).join(), /scope forbids .*b\.js.*c\.md.*revert/);
  });
});
