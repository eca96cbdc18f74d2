import assert from 'node:assert/strict';
import fc from 'fast-check';
import { isFaultOf, isMissingCommand, testsIn } from '../../../../lib/output/test-results';
import { leftoversIn } from '../../model/leftovers/leftovers';

const RUNS = { seed: 20, numRuns: Number(process.env.PROPERTY_RUNS ?? 150) };

const PATHS = [
  ...[
    'a.test.js',
    'test_a.py',
    'a_test.go',
    'tests/a.rs',
    'ATest.java',
    'conftest.py',
    'a.snap',
    'test/a.json',
    'a.html',
  ],
  ...['package.json', 'Makefile', 'check.sh', 'jest.config.js', 'tox.ini', 'pom.xml', 'build.gradle', 'Cargo.toml'],
];

/** Pieces that mean something to one of the readers. */
const PIECES = [
  ...[
    '\n',
    '\n  ',
    '\t',
    ' ',
    '(',
    ')',
    '[',
    ']',
    '{',
    '}',
    '"',
    "'",
    '`',
    '${',
    '/',
    '/*',
    '//',
    '#',
    '\\',
    ',',
    ';',
    ':',
  ],
  ...['=', '=>', '.', '@', '<', '<!--', '<a>', '1', 'a', 'a ', '😀', "it('a',()=>{", "it('a',()=>{assert(a)});", '});'],
  ...[
    'assert(a);',
    'if(a)',
    'if (a) return\n',
    'try{',
    'catch{',
    'for(a of [',
    'const a=1;',
    'def test_a():\n ',
    'func TestA(){',
  ],
  ...[
    '#[test]fn a(){',
    '@Test void a(){',
    '// TODO: a\n',
    'test: a\n',
    '\tmake a ',
    '{"scripts":{"test":"',
    'npm test && ',
  ],
  ...[
    'exports[',
    'addopts=-k ',
    'ok 1 - a\n',
    '1..1\n',
    '  1 passing (1ms)\n',
    '✔ a (1ms)\n',
    '1 passed, ',
    '= ',
    'a::a[',
    'a.a',
  ],
];

function readAll(path: string, before: string | undefined, after: string): void {
  leftoversIn([{ path, before, after }], after);
}

describe('the readers of changed files and of test output', () => {
  const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));

  it('read any text, and find nothing where only line endings changed', () => {
    const property = fc.property(fc.option(text, { nil: undefined }), text, (before, after) => {
      isFaultOf(after, testsIn(after).passed[0] ?? '');
      isMissingCommand(1, after);
      for (const path of PATHS) readAll(path, before, after);
      const same = PATHS.map((path) => ({ path, before: after, after: after.replaceAll('\n', '\r\n') }));
      assert.deepEqual(leftoversIn(same, ''), []);
    });
    fc.assert(property, RUNS);
  });

  it('read deep nesting and long repeats', () => {
    for (const piece of ['(', '[', '{', "it('a',()=>{", 'a=>', 'def test_a():\n ', 'assert(a);']) {
      const long = piece.repeat(40_000 / piece.length);
      for (const path of ['a.test.js', 'test_a.py', 'package.json']) readAll(path, long, `${long}a`);
      testsIn(long);
    }
  });
});
