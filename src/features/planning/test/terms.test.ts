import assert from 'node:assert/strict';
import { file } from '../../../../test/support/plan-files';
import { readPlanFiles } from '../model/files/plan-files';
import { termsOf, writeTerms } from '../model/files/terms';

function termsIn(text, contract = '') {
  const { goal, problems } = readPlanFiles({ goal: file('GOAL.md', text) });
  assert.deepEqual([problems, goal.scope], [[], { allow: [], forbid: [] }]);
  return termsOf({ goal, contract: { text: contract } });
}

describe("a plan's terms", () => {
  const spellings = [
    'Move it.\n\nTests that may change: tests/a.js, tests/b/',
    'Move it.\r\n\r\n- **Tests that may change:** `tests/a.js`, `tests/b/`\r\n',
    'Move it.\n\n## Tests that can change\n\n- tests/a.js\n- tests/b/\n\nOther words.\n- not/this',
    '---\ntests_may_change: [tests/a.js, tests/b/]\n---\nMove it.',
    '---\ntests-may-change:\n  - tests/a.js\n  - "tests/b/"\n---\nMove it.',
    '迁移。\n\n允许修改的测试：tests/a.js，tests/b/',
  ];
  for (const text of spellings) {
    it(`are read from ${JSON.stringify(text)}`, () =>
      assert.deepEqual(termsIn(text).testsMayChange, ['tests/a.js', 'tests/b/']));
  }

  it('name tests, with or without quotes', () => {
    const named = (text) => termsIn(`Move it.\n\nTests that may change:${text}`).testsMayChange;
    for (const text of [' `adds two, or more`, tests/a.js', ' "adds two, or more", tests/a.js'])
      assert.deepEqual(named(text), ['adds two, or more', 'tests/a.js']);
    assert.deepEqual(named('\n- adds two\n- till > rounds (up)'), ['adds two', 'till > rounds (up)']);
    assert.deepEqual(named(' adds two, rounds up'), ['adds two', 'rounds up', 'adds two, rounds up']);
    assert.deepEqual(named(' tests/, except tests/a.js'), ['tests/, except tests/a.js']);
  });

  it('let the docs off only when they say so', () => {
    const lines = ['Docs: none needed', 'docs: No.', 'Docs: notes/a.md', 'Docs: update the README', 'No docs are here'];
    assert.deepEqual(
      lines.map((line) => termsIn(`Move it.\n\n${line}`).docs),
      [false, false, true, true, true],
    );
  });

  it('read back as Master wrote them, and allow a mock only in the goal', () => {
    const terms = { testsMayChange: ['test/a b.js', '*.snap'], testPaths: ['golden/', 'checks/*.sh'], docs: false };
    assert.deepEqual(termsIn('Move it.', [...writeTerms(terms), 'Mocks allowed: all'].join('\n\n')), {
      ...terms,
      mocks: '',
    });
    assert.equal(termsIn('Move it.\n\nMocks allowed: the bank').mocks, 'the bank');
  });
});

describe("a command's settings", () => {
  const read = (fields) =>
    readPlanFiles({ services: file('services.yaml', `commands:\n  test:\n    cmd: x\n    ${fields}`) });

  it('are read as people write them', () => {
    const { project } = read('CWD: .\\web\\\n    paths: web/, "*.sql"\n    timeout: 20 min\n    report: ./out/*.xml');
    assert.deepEqual(project.settings, {
      test: { cwd: 'web', paths: ['web/', '*.sql'], timeout: 1200, report: 'out/*.xml' },
    });
  });

  for (const [fields, message] of [
    ['cwd: ../web', /inside the repository/],
    ['report: /tmp/junit.xml', /inside the command's folder/],
    ['timeout: soon', /in seconds/],
    ['timeout: 0', /in seconds/],
    ['paths: {a: b}', /list of folders/],
  ]) {
    it(`refuse ${fields}`, () => assert.match(read(fields).problems[0].message, message));
  }
});
