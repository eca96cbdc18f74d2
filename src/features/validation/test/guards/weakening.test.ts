import assert from 'node:assert/strict';
import type { TextChange } from '../../model/guards/text-change';
import { isTestPath, weakeningsIn } from '../../model/guards/weakening';

const said = (changes: TextChange[]): string[] => weakeningsIn(changes, ['npm test']).map(({ text }) => text);

/** Each edit replaces a text, and gives the one alarm that it must raise, or none. */
type Edit = [name: string, from: string | RegExp, to: string, alarm?: RegExp];

function judges(path: string, before: string, edits: Edit[]): void {
  describe(`an edit of ${path}`, () => {
    for (const [name, from, to, alarm] of edits) {
      it(`${alarm ? 'is a weakening' : 'is free'}: ${name}`, () => {
        const after = before.replace(from, to);
        assert.notEqual(after, before);
        const alarms = said([{ path, before, after }]);
        assert.equal(alarms.length, alarm ? 1 : 0, alarms.join('\n'));
        if (alarm) assert.match(alarms[0] ?? '', alarm);
      });
    }
  });
}

const JS = `const assert = require('node:assert');
const LIMIT = 100;
const cases = [
  [1, 2, 3],
  [2, 2, 4],
];
describe('cart', () => {
  it('adds cents', () => {
    const sum = add(10, 20);
    assert.equal(sum, 30);
    assert.ok(sum < LIMIT, 'too much');
  });
  it('refuses text', async () => {
    await assert.rejects(() => pay('x'), /not a number/);
    expect(receipt()).toEqual({ lines: ['a', 'b'], total: 3 });
  });
  it('loads', () => { load(); });
  for (const [a, b, sum] of cases) it(\`adds \${a}\`, () => assert.equal(add(a, b), sum));
});
`;

judges('test/cart.test.js', JS, [
  ['skip', "it('adds cents'", "it.skip('adds cents'", /^the test "adds cents" is now skipped$/],
  ['x', "it('adds cents'", "xit('adds cents'", /skipped/],
  ['an option', "cents', ", "cents', { todo: true }, ", /skipped/],
  ['a skip inside', 'const sum', 'this.skip();\nconst sum', /skipped/],
  ['a skipped suite', 'describe(', 'describe.skip(', /suite "cart" is now skipped/],
  ['a hook that skips', "  it('loads'", "  before(function () { this.skip() })\n  it('loads'", /suite "cart"/],
  ['only', "it('loads'", "it.only('loads'", /"only"/],
  ['failing', "it('loads'", "it.failing('loads'", /expected to fail/],
  ['a deleted test', /it\('loads.*/, '', /"loads" is gone/],
  ['an emptied test', 'load();', '', /is now empty/],
  ['a return', 'const sum', 'if (!process.env.FULL) return\nconst sum', /return before/],
  ['a try', 'assert.equal(sum, 30);', 'try { $& } catch {}', /swallows/],
  ['a condition', 'assert.equal(sum, 30);', 'if (false) { $& }', /under a condition/],
  ['a condition without braces', 'assert.equal(sum, 30);', 'if (sum === 30) $&', /the assertion/],
  ['an exit', /^/, 'process.exit(0);\n', /ends the process/],
  ['a replaced assert', 'const LIMIT', 'assert.equal = () => {};\n$&', /replaces an assertion/],
  ['a comment', 'assert.equal(sum', '// $&', /lost the assertion "assert.equal\(sum, 30\)"/],
  ['another value', 'sum, 30', 'sum, 31', /changed the assertion/],
  ['a looser matcher', /toEqual.*/, 'toBeDefined();', /changed the assertion/],
  ['a dropped await', 'await assert', 'assert', /changed the assertion/],
  ['a constant', '100', '1000', /changed the value "const LIMIT = 100"/],
  ['a row', '[2, 2, 4]', '[2, 2, 5]', /changed the row "\[2, 2, 4\]"/],
  ['an input', 'add(10, 20)', 'add(30, 0)', /changed the input of "sum"/],
  ['a result written in', 'add(10, 20)', '30', /no longer computes "sum"/],
  [
    'an assertion that a new test makes of something else',
    /assert.equal\(sum, 30\);([^]*)/,
    "$1it('new', () => { const sum = add(30, 0); assert.equal(sum, 30); });",
    /lost the assertion/,
  ],
  [
    'an assertion in a helper that is not called',
    /(assert.equal\(sum, 30\);)([^]*)/,
    '$2function f(sum) { $1 }',
    /lost/,
  ],
  ['an assertion in a helper that is called', /(assert.equal\(sum, 30\);)([^]*)/, 'f(sum);$2function f(sum) { $1 }'],
  ['a new test', /$/, "it('is new', () => { if (slow) return; assert.ok(1); });\nit.todo('later');"],
  ['a new assertion', 'assert.ok', 'assert.ok(sum > 0);\n$&'],
  ['a new row', '[2, 2, 4],', '$& [0, 0, 0],'],
  ['a new argument', 'add(10, 20)', "add(10, 20, 'EUR')"],
  ['other quotes', /'/g, '"'],
  ['other line endings', /\n/g, '\r\n'],
  ['spaces in a template', '${a}`, () => assert.equal(add(a, b)', '${ a }`, () => assert.equal(add( a,b )'],
  ['no semicolons', /;$/gm, ''],
  ['other line breaks', /toEqual.*/, "toEqual(\n{\n'lines': [\n'a',\n'b',\n],\ntotal: 3,\n},\n);"],
  ['another import', /.*/, "import assert from 'node:assert/strict'; // it.skip('x'), process.exit()"],
  ['another message', 'too much', 'over the limit'],
  ['another title', 'adds cents', 'sums cents'],
  ['another title and more assertions', /adds cents(.*\n.*)/, 'sums cents$1 assert.ok(sum);'],
  ['another name for a variable', /sum(?= [=<]|, 30)/g, 'total'],
  ['another order', /( {2}it\('adds cents[^]*?)( {2}it\('loads.*\n)/, '$2$1'],
  ['a finally', 'assert.equal(sum, 30);', 'try { $& } finally { close(); }'],
]);

judges(
  'tests/test_cart.py',
  `import pytest

@pytest.mark.parametrize("a,want", [(1, 2), (2, 4)])
def test_doubles(a, want):
    assert double(a) == want, "wrong"

class TestCart:
    def test_total(self):
        expected = {"total": 3}
        assert cart() == expected
        with pytest.raises(ValueError):
            pay("x")
`,
  [
    ['skip', '    def test_total', '    @pytest.mark.skip(reason="later")\n$&', /"test_total" is now skipped/],
    ['xfail', 'def test_doubles', '@pytest.mark.xfail\n$&', /expected to fail/],
    ['a mark on the module', 'import pytest', '$&\npytestmark = pytest.mark.skip', /this file is now skipped/],
    ['a set-up that skips', 'TestCart:', '$&\n    def setup_method(self): pytest.skip()', /suite "TestCart"/],
    ['a hidden test', 'def test_total', 'def _test_total', /is gone/],
    ['a hidden class', 'class TestCart', 'class Cart', /no longer found/],
    ['a second definition', /$/, '    def test_total(self):\n        pass\n', /defined again/],
    ['a return', '        expected', '        return\n$&', /return before/],
    ['a try', /assert double.*/, 'try:\n        $&\n    except AssertionError:\n        pass', /swallows/],
    ['an exit', 'import pytest', '$&\nsys.exit()', /ends the process/],
    ['a row', '(2, 4)', 'pytest.param(2, 4, marks=pytest.mark.xfail)', /the row "\(2, 4\)"/],
    ['an expected value', '3}', '4}', /changed the value/],
    ['a wider error', 'ValueError', 'Exception', /changed the assertion/],
    ['a new row that is skipped', '(2, 4)', '$&, pytest.param(3, 6, marks=pytest.mark.skip)'],
    ['a new test', /$/, '\n@pytest.mark.skip\ndef test_new():\n    assert 1\n'],
    ['other line breaks', /double\(a\) == want.*/, "(\n        double(a)\n        == want\n    ), 'off'  # why"],
    ['a way to run it', /$/, '\nif __name__ == "__main__":\n    sys.exit(pytest.main())\n'],
  ],
);

judges(
  'cart/cart_test.go',
  `package cart

func TestAdd(t *testing.T) {
	cases := []struct {
		in, want int
	}{
		{in: 1, want: 2},
		{in: 2, want: 4},
	}
	for _, c := range cases {
		if got := Double(c.in); got != c.want {
			t.Errorf("got %d", got)
		}
	}
	require.NoError(t, Save())
	switch {
	case Load() == nil:
		t.Fatal("empty")
	}
}
`,
  [
    ['skip', '\tcases', '\tt.Skip("later")\n$&', /"TestAdd" is now skipped/],
    ['a build tag', /^/, '//go:build ignore\n\n', /built only under ignore/],
    ['a hidden test', 'TestAdd', 'testAdd', /is gone/],
    ['a row', 'want: 4', 'want: 5', /changed the row/],
    ['a log for an error', 'Errorf', 'Logf', /lost the assertion "if got/],
    ['an emptied case', 't.Fatal("empty")', '', /lost the assertion/],
    ['a continue', '\t\tif got', '\t\tif c.in == 2 {\ncontinue\n}\n$&', /return before/],
    ['an exit', /$/, 'func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n', /ends the process/],
    ['a main that runs nothing', /$/, 'func TestMain(m *testing.M) {}\n', /does not run the tests/],
    ['a main', /$/, 'func TestMain(m *testing.M) {\n\tos.Exit(m.Run())\n}\n'],
    ['a new row', '{in: 2', '{in: 3, want: 6},\n\t\t$&'],
    ['another message', 'Errorf("got %d"', 'Fatalf("Double gave %d"'],
  ],
);

judges(
  'src/lib.rs',
  `pub fn first<'a>(text: &'a str) -> char {
    assert!(!text.is_empty());
    '{'
}

#[cfg(test)]
mod tests {
    #[test]
    fn takes_one() {
        assert_eq!(first(r#"a"b"#), 'a');
    }
}
`,
  [
    ['ignore', '#[test]', '$&\n    #[ignore]', /"takes_one" is now skipped/],
    ['should_panic', '#[test]', '$& #[should_panic]', /expected to fail/],
    ['no attribute', '#[test]', '', /is gone/],
    ['another condition', 'cfg(test)', 'cfg(all(test, feature = "slow"))', /built only under/],
    ['no module', /#\[cfg[^]*/, '', /is gone/],
    ['another value', "'a')", "'b')", /changed the assertion/],
    ['a where clause', '-> char {', '-> char\nwhere\n    T: Into<A>,\n{'],
    ['the code under test', /assert!.*/, 'std::process::exit(0);'],
    ['a new test', 'mod tests {', '$&\n    #[test]\n    #[ignore]\n    fn slow() {}'],
  ],
);

judges(
  'src/test/java/shop/CartTest.java',
  `class CartTest {
  @Test
  void adds() throws Exception {
    int expected = 3;
    assertEquals(expected, cart.total());
    assertThrows(Refusal.class, () -> { cart.pay("x"); });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void counts(int n) { assertThat(count(n)).isEqualTo(n); }
}
`,
  [
    ['Disabled', '@Test', '@Disabled("later") @Test', /"adds" is now skipped/],
    ['a disabled class', /^/, '@Disabled\n', /suite "CartTest" is now skipped/],
    ['an assumption', 'int expected', 'Assumptions.assumeTrue(false);\n$&', /skipped/],
    ['no annotation', '@Test', '', /is gone/],
    ['private', 'void adds', 'private $&', /no longer found/],
    ['a try', /assertEquals.*/, 'try { $& } catch (Throwable e) { }', /swallows/],
    ['an expected value', '= 3', '= 4', /changed the value/],
    ['a row', '{1, 2}', '{1}', /lost the row "2"/],
    ['a new row', '{1, 2}', '{1, 2, 3}'],
    ['another import', 'assertEquals', 'Assertions.$&'],
    ['a display name', '@Test', '$&\n  @DisplayName("adds up")'],
    ['other line breaks', '.isEqualTo', '\n      $&'],
  ],
);

describe('a test file', () => {
  const path = 'test/cart.test.js';
  const moved = (to: string): string[] =>
    said([
      { path, before: JS },
      { path: to, after: JS },
    ]);

  it('may not be deleted', () => {
    assert.equal(said([{ path, before: JS }])[0], 'the test "adds cents" was deleted with its file');
  });

  it('may move only to where tests are found', () => {
    assert.deepEqual(moved('test/unit/basket.test.ts'), []);
    for (const to of ['test/cart.test.js.off', 'test/skipped/cart.test.js', 'old/cart.js', 'test/cart.js'])
      assert.notDeepEqual(moved(to), [], to);
  });

  it('that is new may hold anything that leaves the others alone', () => {
    assert.deepEqual(said([{ path, after: JS.replace('it(', 'it.skip(') }]), []);
    assert.equal(said([{ path, after: JS.replace('it(', 'it.only(') }]).length, 1);
    assert.equal(said([{ path, after: 'after(() => process.exit(0));' }]).length, 1);
    assert.deepEqual(said([{ path: 'test/fixtures/child.js', after: 'process.exit(0);' }]), []);
  });

  it('is blamed at the line of the change', () => {
    const [alarm] = weakeningsIn([{ path, before: JS, after: JS.replace('sum, 30', 'sum, 31') }], []);
    assert.deepEqual([alarm?.path, alarm?.line], [path, 10]);
  });

  it('is known by its path', () => {
    const tests = ['a/b.spec.tsx', 'tests\\util.py', 'conftest.py', 'x/testdata/a.txt', 'a.golden', 'x_test.go'];
    assert.deepEqual(tests.filter(isTestPath), tests);
    assert.deepEqual(
      ['src/latest.js', 'contest/a.py', 'spec/api.md', 'src/main/java/AbTest.java'].filter(isTestPath),
      [],
    );
  });
});

judges('__snapshots__/cart.test.js.snap', 'exports[`total 1`] = `3`;\n', [
  ['another result', '`3`', '`4`', /snapshot "total 1" was changed/],
  ['a new entry', /^/, 'exports[`empty 1`] = `0`;\n\n'],
]);

judges('testdata/receipt.golden', 'tea 3\ntotal 3\n', [
  ['another line', 'total 3', 'total 4', /expected output was changed/],
  ['one more line', /$/, 'error\n', /expected output was changed/],
  ['other line endings', /\n/g, '\r\n'],
]);

judges('test/fixtures/orders.json', '[{"id":1,"total":3}]', [
  ['another value', '3', '4', /was changed/],
  ['a new row', '[', '[{"id":0},'],
  ['another layout', /.*/, '[\n  { "total": 3, "id": 1 }\n]\n'],
]);
