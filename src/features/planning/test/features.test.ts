import assert from 'node:assert/strict';
import { file, problemOf, read, readClean } from '../../../../test/support/plan-files';
import { describeProblem } from '../../../lib/source-file';
import { readPlanFiles } from '../model/files/plan-files';

const featuresOf = (text: string) => readClean('features', text).features!;

describe('features', () => {
  const blank = {
    milestone: 'main',
    description: '',
    dependsOn: [],
    preconditions: [],
    expectedBehavior: [],
    verificationSteps: [],
    fulfills: [],
    status: 'pending',
  };
  const forms: Record<string, string> = {
    'an object':
      '{"features": [{"id": "a", "status": "completed"}, {"id": "b", "dependsOn": ["a"], "expectedBehavior": ["x"]}]}',
    'a bare array with comments':
      '// plan\n[{"id": "a", "status": "Done",}, /* next */ {"id": "b", "depends_on": "a", "expected_behavior": "x"},]',
    'a code block below a title':
      '# Plan\n```json\n{"Features": [{"ID": "a", "done": true}, {"Id": "b", "DependsOn": ["a"], "fulfills": null, "ExpectedBehaviour": ["x"]}]}\n```',
    'a map by id':
      '{"features": {"a": {"status": "done"}, "b": {"dependsOn": ["a"], "expectedBehavior": ["x"], "skill": 1}}}',
  };
  for (const [form, text] of Object.entries(forms)) {
    it(`are read from ${form}`, () => {
      assert.deepEqual(featuresOf(text), [
        { ...blank, id: 'a', status: 'completed' },
        { ...blank, id: 'b', dependsOn: ['a'], expectedBehavior: ['x'] },
      ]);
    });
  }

  it('take the milestone that they are listed in', () => {
    assert.equal(featuresOf('{"milestones": [{"name": "one", "features": [{"id": 1.10}]}]}')[0]?.milestone, 'one');
    const named = '{"milestones": [{"id": "one", "features": ["b"]}], "features": [{"id": "a"}, {"id": "b"}]}';
    assert.deepEqual(
      featuresOf(named).map(({ milestone }) => milestone),
      ['main', 'one'],
    );
  });

  it('share a milestone in any letter case', () => {
    assert.equal(
      featuresOf('[{"id": "a", "milestone": "Cart"}, {"id": "b", "milestone": "CART"}]')[1]?.milestone,
      'Cart',
    );
  });

  it('share a milestone that is typed in full width or with a full stop', () => {
    const typed = ['m1', 'ｍ１', 'm1.', 'm1.1'].map((milestone, index) => ({ id: `f${index}`, milestone }));
    assert.deepEqual(
      featuresOf(JSON.stringify(typed)).map(({ milestone }) => milestone),
      ['m1', 'm1', 'm1', 'm1.1'],
    );
  });

  it('have a status in other words, or a flag that cancels them', () => {
    const features = featuresOf(
      '[{"id": "a", "status": "✅ Done"}, {"id": "b", "status": "partial"}, {"id": "c", "status": "pending", "cancelled": true}, {"id": "d", "status": "已取消"}, {"id": "e", "passes": true}]',
    );
    assert.deepEqual(
      features.map(({ status }) => status),
      ['completed', 'in_progress', 'cancelled', 'cancelled', 'completed'],
    );
  });

  it('wait for a precondition only when it is exactly an id', () => {
    const features = featuresOf('[{"id": "a"}, {"id": "b"}, {"id": "c", "preconditions": ["a", "b is done", "B"]}]');
    assert.deepEqual(features[2]?.dependsOn, ['a']);
  });

  const problems: [string, RegExp][] = [
    ['{"features": []}', /has no features/],
    ['[\n{"id": "a"}\n{"id": "b"}]', /^features:3: This is not valid JSON: a comma is missing/],
    ['[{"id": "a"},\n{"description": "b"}]', /^features:2: A feature needs a short "id"/],
    ['[{"id": "a",\n"status": "maybe"}]', /^features:2: "a" has the status "maybe"/],
    ['[{"id": "a",\n"dependOn": ["b"]}]', /^features:2: .*Did you mean "dependsOn"/],
    ['[{"id": "a", "fulfills": [],\n"fulfills": []}]', /^features:2: "fulfills" is already set on line 1/],
    ['[{"id": "a", "dependsOn": [{"id": "b"}]}]', /must be a list of names/],
    [
      '[{"id": "cart"},\n{"id": "b", "depends_on": ["cart2"]}]',
      /^features:2: "b" waits for "cart2".*Did you mean "cart"/,
    ],
    ['['.repeat(50_000), /nested too deeply/],
  ];
  for (const [text, message] of problems) {
    it(`are refused in ${JSON.stringify(text.slice(0, 60))}`, () => assert.match(problemOf('features', text), message));
  }

  it('are at most 2,000', () => {
    const list = (length: number): string => JSON.stringify(Array.from({ length }, (_, id) => ({ id })));
    assert.equal(featuresOf(list(2000)).length, 2000);
    assert.match(problemOf('features', list(2001)), /2,001 features, over the limit of 2,000/);
  });

  it('have no more problems listed than a person would read', () => {
    const { problems } = read('features', JSON.stringify(Array(500).fill({})));
    assert.equal(problems.length, 101);
    assert.match(problems[100]?.message ?? '', /^400 more problems/);
  });

  it('are judged with the contract, each problem in its own file, and all are listed', () => {
    const { features, problems } = readPlanFiles({
      contract: file('c.md', '### VAL-A-1: a\n\n### VAL-A-2: b'),
      features: file(
        'f.json',
        '[{"id": "a", "fulfills": ["val-a-1", "X"]},\n{"id": "b", "status": "canceled", "fulfills": ["VAL-A-2"]}]',
      ),
    });
    assert.deepEqual(
      features?.map(({ status }) => status),
      ['pending', 'cancelled'],
    );
    assert.deepEqual(
      problems.map((problem) => describeProblem(problem).split('. ')[0]),
      ['c.md:3: No feature claims "VAL-A-2"', 'f.json:1: "a" fulfills "X", which is not in the contract'],
    );
  });
});
