import assert from 'node:assert/strict';
import { commitMessage } from '../model/commit-message';
import { describeStyle } from '../model/commit-style';
import { squash } from '../model/squash';

const slice = (id, feature, paths, summary = '', outcome = 'done') => ({
  id,
  feature,
  before: `before ${id}`,
  handoff: { after: `after ${id}`, changes: paths.map((path) => ({ path })), summary, outcome },
});

const mission = {
  features: [
    { id: 'a', description: 'Write a. Then test it.', fulfills: ['VAL-A'] },
    { id: 'b', description: 'Write b.', fulfills: ['VAL-B'] },
  ],
  review: {
    revisions: new Map([['revise-1', { slice: 'S1' }]]),
    fixups: new Map([
      ['fixup-a', [{ source: 'S1' }]],
      ['fixup-b', [{ source: 'S2' }]],
    ]),
  },
  validation: { hunks: { feature: 'tests-1', tried: new Map([['', { id: 'S1:a:1', isSent: true }]]) } },
  fixes: new Map([
    ['fix-a', [{ subject: 'VAL-A' }]],
    ['fix-lint', [{ subject: 'lint' }]],
    ['fixup-a', []],
    ['fixup-b', []],
    ['tests-1', []],
  ]),
};

describe('squashing slices into commits', () => {
  const features = [slice('S1', 'a', ['a', 'log']), slice('S2', 'b', ['b', 'log'])];
  const added = async (last, commutes = true) =>
    (await squash(mission, [...features, last], async () => commutes)).map((parts) =>
      parts.filter((part) => part.slice === last).flatMap(({ paths }) => paths),
    );

  it('puts a revision, a further attempt and the fix of an assertion into their feature', async () => {
    for (const feature of ['revise-1', 'a', 'fix-a'])
      assert.deepEqual(await added(slice('S3', feature, ['log', 'new'])), [['log', 'new'], []]);
  });

  it('divides any other fix among the features that last changed its files', async () => {
    assert.deepEqual(await added(slice('S3', 'fix-lint', ['a', 'b', 'new'])), [['a'], ['b', 'new']]);
    assert.deepEqual(await added(slice('S3', 'fix-lint', ['new'])), [[], [], ['new']]);
  });

  it('keeps apart a change that builds on a later feature', async () => {
    assert.deepEqual(await added(slice('S3', 'fix-a', ['a', 'log']), false), [[], [], ['a', 'log']]);
    assert.deepEqual(await added(slice('S3', 'fix-a', ['a']), false), [['a'], []]);
  });

  it('puts a fixup or added tests into their feature only if no other commit lies between', async () => {
    assert.deepEqual(await added(slice('S3', 'fixup-b', ['log'])), [[], ['log']]);
    for (const feature of ['fixup-a', 'tests-1'])
      assert.deepEqual(await added(slice('S3', feature, ['a', 'log'])), [[], [], ['a', 'log']]);
  });
});

describe("a commit's message", () => {
  const messageOf = (summary, outcome) => commitMessage(mission, [slice('S1', 'a', [], summary, outcome)]);
  const words = (count) => 'word '.repeat(count).trim();

  it("has the handoff's first line as its subject, and the rest wrapped", () => {
    assert.equal(messageOf('**fix(a): round down**\r\nIt was off.'), 'fix(a): round down\n\nIt was off.');
    assert.equal(messageOf('修复金额的舍入'), '修复金额的舍入');
    assert.equal(
      messageOf(`Add a\n\n- ${words(15)}\n    ${words(15)}`),
      `Add a\n\n- ${words(14)}\n  word\n    ${words(15)}`,
    );
  });

  it("takes the feature's description if the handoff has no subject", () => {
    assert.equal(messageOf('Done.'), 'Write a');
    assert.equal(messageOf('I need a key.', 'blocked'), 'Write a\n\nI need a key.');
    assert.equal(messageOf(words(28)), `Write a\n\n${words(14)}\n${words(14)}`);
  });

  it('is that of the attempt that finished, and lists what was squashed in', () => {
    const slices = [
      slice('S1', 'a', [], 'I need a key.', 'blocked'),
      slice('S2', 'a', [], 'Add a\n\nIt answers 200.'),
      slice('S3', 'revise-1', [], 'Answer 201\n\nAs asked.'),
    ];
    assert.equal(commitMessage(mission, slices), 'Add a\n\nIt answers 200.\n\n- Answer 201');
  });
});

describe("a repository's style of subjects", () => {
  it('is shown by those that people wrote, without the numbers of pull requests', () => {
    const subjects = ['1.2.3', 'chore(deps): update x', 'fix: a (#12)', 'Bump y from 1 to 2', 'feat: b', 'docs: c'];
    assert.match(describeStyle(subjects), /:\n\| fix: a\n\| feat: b\n\| docs: c$/);
    assert.equal(describeStyle(['Initial commit']), '');
  });
});
