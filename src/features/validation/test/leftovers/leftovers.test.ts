import assert from 'node:assert/strict';
import { leftoversIn } from '../../model/leftovers/leftovers';

const said = (path: string, after: string, planned = ''): string[] =>
  leftoversIn([{ path, after }], planned).map(({ text }) => text);

describe('a leftover', () => {
  const found: [kind: string, path: string, text: string][] = [
    ['a stub', 'a.ts', "function pay() {\n  throw new Error('Not implemented');\n}"],
    ['a stub', 'a.py', 'class Cart:\n    def pay(self):\n        raise NotImplementedError("pay")'],
    ['a stub', 'a.rs', 'fn pay() { todo!() }'],
    ['a stub', 'a.rs', 'fn pay() {\n    unimplemented!()\n}'],
    ['a stub', 'a.go', 'func Pay() {\n\tpanic("not implemented")\n}'],
    [
      'a stub',
      'A.java',
      '@Override\nvoid pay() {\n  throw new UnsupportedOperationException("Not implemented yet");\n}',
    ],
    ['a stub', 'a.js', '// In a real app this would ask the bank.\nreturn true;'],
    ['the code now keeps', 'a.js', "require('assert').equal = () => {};"],
    ['a note', 'a.js', 'pay(); // TODO: refunds'],
    ['a note', 'a.js', '/**\n * FIXME rounding\n */'],
    ['a note', 'test/a.py', '# XXX'],
    ['a note', 'a.sh', 'pay # TODO(ada): refunds'],
    ['a note', 'README.md', '<!-- TODO: describe it -->'],
    ['a debug', 'a.js', 'if (x) debugger;'],
    ['a debug', 'a.js', "console.log('DEBUG total', total);"],
    ['a debug', 'a.js', "console.log('HERE 2');"],
    ['a debug', 'a.py', 'import pdb; pdb.set_trace()'],
    ['a debug', 'a.py', 'print(f"{total=}")'],
    ['a debug', 'a.rs', 'let a = dbg!(b);'],
    ['fake', 'a.ts', 'const mockUsers: User[] = [{ id: 1 }];'],
    ['fake', 'a.html', '<p>Lorem ipsum dolor</p>'],
    ['a conflict', 'a.js', '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> theirs'],
    ...['tmp.js', 'debug.log', 'src/a.js.bak', 'a.py.orig', 'nohup.out', 'debug_cart.py', 'src/cart copy.js'].map(
      (path): [string, string, string] => ['this looks like a scratch', path, '// TODO: x'],
    ),
  ];
  for (const [kind, path, text] of found) {
    it(`is found in ${path}: ${JSON.stringify(text)}`, () => {
      assert.deepEqual(
        said(path, text).map((alarm) => alarm.slice(0, kind.length)),
        [kind],
      );
    });
  }

  const free: [path: string, text: string][] = [
    ['todo.js', "// Todo items, newest first.\nconst TODO = 'TODO: x';\nthrow new Error('Todo title is required');"],
    ['a.py', 'class Shape:\n    def area(self):\n        raise NotImplementedError\nclass Box(Shape): pass'],
    [
      'a.py',
      'class A:\n    @abstractmethod\n    def b(self):\n        """C.\n\n        D.\n        """\n        raise NotImplementedError',
    ],
    ['a.py', 'if big:\n    raise NotImplementedError("too big")'],
    ['a.js', "res.status(501).send('Not Implemented');"],
    ['a.html', '<input placeholder="Lorem ipsum">'],
    [
      'cli.js',
      "console.log('Total:', total);\nif (verbose) console.log('DEBUG', x);\nconsole.log('Debug mode is on');",
    ],
    ['test/a.test.js', "const fakeUsers = [];\nconst pay = () => { throw new Error('not implemented'); };"],
    ['a.rs', '#[cfg(test)]\nmod tests {\n    fn pay() { unimplemented!() }\n}'],
    ['README.md', '# TODO list\nTitle\n=======\n```\n<<<<<<< a\n>>>>>>> b\n```'],
    ['src/debug.js', ''],
    ['src/template.js', ''],
    ['test/fixtures/server.log', 'TODO: x'],
    ['vendor/a.js', '// TODO: x'],
  ];
  for (const [path, text] of free)
    it(`is not in ${path}: ${JSON.stringify(text)}`, () => assert.deepEqual(said(path, text), []));

  it('is not what was there before, or only moved', () => {
    const note = '// TODO: refunds\n';
    assert.deepEqual(
      leftoversIn(
        [
          { path: 'a.js', before: note, after: '' },
          { path: 'b.js', after: `a();\n  ${note}` },
        ],
        '',
      ),
      [],
    );
    assert.deepEqual(
      leftoversIn(
        [
          { path: 'b.js', after: `\n${note}` },
          { path: 'a.js', before: note, after: `${note}a();` },
        ],
        '',
      ),
      [{ path: 'b.js', line: 2, text: 'a note of unfinished work was added: "// TODO: refunds"', isNote: true }],
    );
    assert.deepEqual(leftoversIn([{ path: 'tmp.js', before: 'a', after: 'b' }], ''), []);
  });

  it('is not what the plan asks for, unlike what it forbids', () => {
    assert.deepEqual(said('debug.log', '', 'Write each request to `debug.log`.'), []);
    assert.deepEqual(said('a.js', 'const mockUsers = [];', 'Show mock data until the API exists.'), []);
    assert.deepEqual(said('a.rs', 'todo!()', 'Leave refunds as a stub.'), []);
    assert.equal(said('a.rs', 'todo!()', 'No stubs. Replace the stub in a.rs.').length, 1);
    assert.equal(said('a.js', '// TODO -> DONE\n// TODO: undo', 'Build a to-do list.').length, 1);
  });
});
