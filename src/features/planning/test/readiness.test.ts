import assert from 'node:assert/strict';
import { type Assertion, type Feature, milestonesOf } from '../../../core/plan';
import { readiness } from '../model/readiness';

function feature(id: string, fields: Partial<Feature> = {}): Feature {
  const lists = { dependsOn: [], preconditions: [], expectedBehavior: [], verificationSteps: [], fulfills: [] };
  return { id, milestone: 'main', description: '', status: 'pending', ...lists, ...fields };
}

const assertions = (...ids: string[]): Assertion[] => ids.map((id) => ({ id, title: id, description: '' }));

function flawsOf(plan: Parameters<typeof readiness>[0]): string[] {
  return readiness(plan).map(({ about, index, message }) => `${about} ${index}: ${message.split(/\. (?!Did)/)[0]}`);
}

describe('readiness', () => {
  it('judges only the parts that are given', () => {
    assert.deepEqual(flawsOf({ assertions: assertions('A') }), []);
    assert.deepEqual(flawsOf({ features: [feature('a', { fulfills: ['A'] })] }), []);
  });

  it('wants each assertion claimed by exactly one feature that is not cancelled', () => {
    const features = [
      feature('a', { fulfills: ['A', 'A', 'B'], dependsOn: ['c'] }),
      feature('b', { fulfills: ['B'], status: 'completed' }),
      feature('c', { fulfills: ['A', 'C', 'gone'], dependsOn: ['a', 'gone'], status: 'cancelled' }),
    ];
    assert.deepEqual(flawsOf({ assertions: assertions('A', 'B', 'C'), features }), [
      'assertion 1: "B" is claimed by 2 features: "a", "b"',
      'assertion 2: No feature claims "C"',
    ]);
  });

  it('refuses repeated and unknown ids', () => {
    const features = [
      feature('cart', { fulfills: ['VAL-1'] }),
      feature('cart'),
      feature('tax', { dependsOn: ['cart2'], fulfills: ['VAL-01'] }),
    ];
    assert.deepEqual(flawsOf({ assertions: assertions('VAL-1', 'VAL-1'), features }), [
      'assertion 1: Two assertions have the id "VAL-1"',
      'feature 1: Two features have the id "cart"',
      'feature 2: "tax" waits for "cart2", which does not exist. Did you mean "cart"?',
      'feature 2: "tax" fulfills "VAL-01", which is not in the contract. Did you mean "VAL-1"?',
    ]);
  });

  it('names each cycle, without the features that only lead to it', () => {
    const waits = { a: ['b'], b: ['c'], c: ['b'], d: ['d', 'a'] };
    assert.deepEqual(
      flawsOf({ features: Object.entries(waits).map(([id, dependsOn]) => feature(id, { dependsOn })) }),
      [
        'feature 1: Features wait for each other in a cycle: "b" -> "c" -> "b"',
        'feature 3: Features wait for each other in a cycle: "d" -> "d"',
      ],
    );
  });

  it('finds a cycle of 20,000 features', () => {
    const features = Array.from({ length: 20_000 }, (_, at) =>
      feature(`f${at}`, { dependsOn: [`f${(at + 1) % 20_000}`] }),
    );
    assert.match(flawsOf({ features }).join(), /^feature 0: .*"f11" -> 19988 more -> "f0"$/);
  });

  it('refuses milestones that wait on each other', () => {
    const features = [
      feature('a', { milestone: 'one' }),
      feature('b', { milestone: 'two', dependsOn: ['a'] }),
      feature('c', { milestone: 'one', dependsOn: ['b'] }),
    ];
    assert.deepEqual(flawsOf({ features }), [
      'feature 2: Milestones wait for each other in a cycle: "one" -> "two" -> "one", starting where "c" waits for "b"',
    ]);
    assert.deepEqual(milestonesOf(features), ['one', 'two']);
  });
});

describe('the order of milestones', () => {
  it('is that of first appearance, after those that one waits for, and without cancelled ones', () => {
    const features = [
      feature('a', { milestone: 'late', dependsOn: ['d'] }),
      feature('b', { milestone: 'gone', status: 'cancelled' }),
      feature('c', { milestone: 'free', dependsOn: ['b'] }),
      feature('d', { milestone: 'base' }),
      feature('e', { milestone: 'last' }),
    ];
    assert.deepEqual(milestonesOf(features), ['free', 'base', 'late', 'last']);
  });
});
