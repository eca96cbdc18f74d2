import assert from 'node:assert/strict';
import { replanned } from '../model/patrol/replan';

function feature(id, milestone, fulfills = [], dependsOn = [], status = 'pending') {
  const prose = { preconditions: [], expectedBehavior: [], verificationSteps: [] };
  return { id, milestone, description: `Do ${id}.`, fulfills, dependsOn, status, ...prose };
}

const mission = {
  features: [
    feature('done', 'one', ['A'], [], 'completed'),
    feature('fix-1', 'one'),
    feature('stuck', 'one', ['B', 'C'], ['done'], 'in_progress'),
    feature('next', 'one', [], ['stuck']),
    feature('last', 'one', [], ['next']),
    feature('later', 'two', ['D'], ['stuck']),
    feature('end', 'three'),
  ],
  handedOver: new Set(['done']),
  fixes: new Map([['fix-1', []]]),
  review: { revisions: new Map() },
};

const whole = (...dependsOn) => feature('x', 'one', ['B', 'C'], dependsOn);

describe('replanning', () => {
  const taken = [
    [
      'splits a feature, and makes those that waited for it wait for its parts',
      ['stuck'],
      [feature('x', 'one', ['B'], ['done']), feature('y', 'one', ['C'], ['x'])],
      'x<done y<x next<x,y last<next later<x,y end<',
    ],
    [
      'puts groundwork before a feature that keeps its id',
      ['stuck'],
      [feature('x', 'one'), feature('stuck', 'one', ['B', 'C'], ['x'])],
      'x< stuck<x next<x,stuck last<next later<x,stuck end<',
    ],
    [
      'makes no cycle through a feature that stands between two replaced ones',
      ['stuck', 'last'],
      [whole(), feature('y', 'one', [], ['next'])],
      'x< y<next next<x later<x,y end<',
    ],
    [
      'keeps the replacements of each milestone in its place',
      ['later', 'stuck'],
      [feature('y', 'two', ['D']), whole()],
      'x< next<x last<next y< end<',
    ],
  ];
  for (const [name, replace, features, expected] of taken) {
    it(name, () => {
      const before = structuredClone(mission);
      const outcome = replanned(mission, { replace, features });
      assert.equal(outcome.features?.map(({ id, dependsOn }) => `${id}<${dependsOn}`).join(' '), expected);
      assert.deepEqual(mission, before);
    });
  }

  const many = Array.from({ length: 12 }, (_, at) => feature(`part${at}`, 'one'));
  const refused = [
    ['a finished feature', ['done'], [feature('x', 'one', ['A'])], /"done" is not a waiting feature/],
    ['a fix', ['fix-1'], [feature('x', 'one')], /"fix-1" is not a waiting feature/],
    ['an unknown feature', ['stuk'], [whole()], /no feature "stuk". Did you mean "stuck"/],
    ['the id of a finished feature', ['stuck'], [whole(), feature('done', 'one')], /"done" is taken/],
    ['the id of a fix', ['stuck'], [whole(), feature('fix-1', 'one')], /"fix-1" is taken/],
    ['one id twice', ['stuck'], [whole(), feature('x', 'one')], /Two features have the id "x"/],
    ['a new milestone', ['stuck'], [whole(), feature('y', 'extra')], /"y" must be in a milestone of/],
    ['a dropped assertion', ['stuck'], [feature('x', 'one', ['B'])], /one replacement must fulfill "C"/],
    ['an assertion claimed twice', ['stuck'], [whole(), feature('y', 'one', ['B'])], /must fulfill "B"/],
    ["another's assertion", ['stuck'], [whole(), feature('y', 'one', ['D'])], /"D" is not claimed by/],
    [
      'an assertion put off to a later milestone',
      ['stuck', 'later'],
      [feature('x', 'one', ['B']), feature('y', 'two', ['C', 'D'])],
      /"C", in milestone one/,
    ],
    ['an emptied milestone', ['stuck', 'end'], [whole()], /Each milestone must keep a feature/],
    ['another order of milestones', ['stuck'], [whole('end')], /in this order: one, two, three/],
    ['an unknown dependency', ['stuck'], [whole('stuck')], /waits for "stuck", which does not exist/],
    ['a cycle', ['stuck'], [whole('y'), feature('y', 'one', [], ['x'])], /in a cycle/],
    ['nothing in its place', ['next'], [], /Replace 1 to 12/],
    ['too many', ['stuck'], [whole(), ...many], /Replace 1 to 12/],
    ['no change', ['stuck'], [feature('stuck', 'one', ['B', 'C'], ['done'])], /the plan as it stands/],
  ];
  for (const [name, replace, features, expected] of refused) {
    it(`refuses ${name}`, () => assert.match(`${replanned(mission, { replace, features }).flaws}`, expected));
  }
});
