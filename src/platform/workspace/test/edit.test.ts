import assert from 'node:assert/strict';
import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { writeFiles } from '../../../../test/support/scratch';
import { fresh, KEY, refuses } from './open';

const encoders = {
  'UTF-8': (text: string) => Buffer.from(text),
  'UTF-8 with a BOM': (text: string) => Buffer.from(`\uFEFF${text}`),
  'UTF-16LE': (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16BE': (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  GBK: (text: string) => iconv.encode(text, 'gbk'),
  'Latin-1': (text: string) => Buffer.from(text, 'latin1'),
};
type Encoding = keyof typeof encoders;

describe('editing a file', () => {
  let workspace: ReturnType<typeof fresh>;
  before(() => (workspace = fresh()));
  const given = (content: string | Buffer) => writeFiles(workspace.root, { f: content });

  const edits: [string, Encoding, before: string, old: string, replacement: string, after: string][] = [
    ['CRLF, typed with LF', 'UTF-8 with a BOM', 'a\r\nb\r\nc\r\n', 'a\nb', 'a\nx\nb', 'a\r\nx\r\nb\r\nc\r\n'],
    ['LF, typed with CRLF', 'UTF-8', 'a\nb\n', 'a\r\nb', 'x\r\ny', 'x\ny\n'],
    ['a new line among CRLF neighbours', 'UTF-8', 'a\nb\r\nc\n', 'b', 'b\nx', 'a\nb\r\nx\r\nc\n'],
    ['a span of mixed endings', 'UTF-8', 'a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'A\nb\nx\nc\nD', 'A\r\nb\nx\nc\r\nD\n'],
    ['a match that begins with an ending', 'UTF-8', 'a\r\nb\r\nc', '\nb', '', 'a\r\nc'],
    ['no final newline', 'UTF-8', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['replacement patterns', 'UTF-8', 'a b', 'a', "$& $1 $' $$", "$& $1 $' $$ b"],
    ['wide text', 'UTF-16LE', '😀 a\r\n', 'a', '中', '😀 中\r\n'],
    ['wide text', 'UTF-16BE', '😀 a\r\n', 'a', '中', '😀 中\r\n'],
    ['Chinese', 'GBK', '// 计算总价\na + b\n', '总价\na +', '差额\na -', '// 计算差额\na - b\n'],
    ['a second byte that looks like "\\"', 'GBK', '// 中文誠\n\\', '\\', '/', '// 中文誠\n/'],
    ['accents that are also valid GBK', 'Latin-1', 'élément Größe', 'Größe', 'Maße', 'élément Maße'],
  ];
  for (const [name, encoding, before, old, replacement, after] of edits) {
    it(`is exact with ${name}, in ${encoding}`, async () => {
      given(encoders[encoding](before));
      await workspace.edit('f', { old, new: replacement });
      assert.deepEqual(workspace.bytes('f'), encoders[encoding](after));
    });
  }

  it('changes no byte outside the edit, whatever surrounds it', async () => {
    const words = { GBK: ['中文', '注释'], 'Latin-1': ['café', 'año'] } as Partial<Record<Encoding, string[]>>;
    const textIn = (encoding: Encoding) =>
      fc
        .array(fc.constantFrom('a', ' ', '\t', '\n', '\r\n', '\r ', '$&', ...(words[encoding] ?? ['😀', 'é', '中'])))
        .map((parts) => parts.join(''));
    const cases = fc
      .constantFrom(...(Object.keys(encoders) as Encoding[]))
      .chain((encoding) => fc.tuple(fc.constant(encoding), textIn(encoding), textIn(encoding), textIn(encoding)));
    const property = fc.asyncProperty(cases, async ([encoding, before, inside, after]) => {
      given(encoders[encoding](`${before}<${inside}>${after}`));
      await workspace.edit('f', { old: `<${inside}>`.replaceAll('\r\n', '\n'), new: `[${inside}]` });
      assert.deepEqual(workspace.bytes('f'), encoders[encoding](`${before}[${inside}]${after}`));
    });
    await fc.assert(property, { seed: 7, numRuns: 200 });
  });

  it('keeps bytes that are in no known encoding', async () => {
    const noise = fc.uint8Array({ min: 0x80 });
    const around = (a: Uint8Array, word: string, b: Uint8Array) =>
      Buffer.concat([Buffer.from('#'), a, Buffer.from(` ${word} `), b]);
    const property = fc.asyncProperty(noise, noise, async (a, b) => {
      given(around(a, 'old', b));
      await workspace.edit('f', { old: 'old', new: 'newer' });
      assert.deepEqual(workspace.bytes('f'), around(a, 'newer', b));
    });
    await fc.assert(property, { seed: 7, numRuns: 100 });
  });

  it('keeps the mode, and gives the line where the change begins', async () => {
    given('a\r\nb\r\nc\r\n');
    chmodSync(join(workspace.root, 'f'), 0o770);
    assert.deepEqual(await workspace.edit('f', { old: 'b\nc', new: 'b\nx' }), { line: 3 });
    assert.equal(statSync(join(workspace.root, 'f')).mode & 0o777, 0o770);
  });

  it('loses none of several edits made at once', async () => {
    given('a b c');
    await Promise.all(['a', 'b', 'c'].map((old) => workspace.edit('f', { old, new: old.toUpperCase() })));
    assert.equal(workspace.bytes('f').toString(), 'A B C');
  });

  const code = 'function total(items) {\n\treturn sum(items);\n}\n\nconst tax = rate * 2;\nlog(tax);\n';
  const refusals: [string, string | Buffer, old: string, replacement: string, RegExp][] = [
    ['an empty "old"', code, '', 'x', /"old" is empty/],
    ['no change', code, 'log', 'log', /are the same/],
    ['several matches', code, 'items', 'x', /2 places in f, at lines 1, 2\./],
    ['matches that overlap', 'aaa', 'aa', 'x', /2 places in f, at line 1\./],
    ['other whitespace', code, '  return sum(items);\n}', 'x', /Only whitespace.*\n2\t\treturn sum\(items\);\n3\t}$/],
    ['a near miss', code, 'const tax = rate * 3;', 'x', /nearest match is:\n5\tconst tax = rate \* 2;$/],
    ['a miss longer than the file', 'let a = 1;', 'let a = 2;\nb\nc', 'x', /nearest match is:\n1\tlet a = 1;$/],
    ['nothing similar', code, 'quux zork', 'x', /Nothing in it is similar/],
    ['an empty file', '', 'a', 'x', /Nothing in it is similar/],
    ['a miss beside a key', `secret = ${KEY}`, 'secret = hidden', 'x', /1\tsecret = \[hidden key\]$/],
    ['a character that GBK lacks', encoders.GBK('中文 a'), 'a', '😀', /GBK, which has no "😀" \(U\+1F600\)/],
    ['a character that Latin-1 lacks', encoders['Latin-1']('café a;'), 'a;', '中', /Latin-1, which has no "中"/],
    ['a binary file', Buffer.from([97, 0, 1]), 'a', 'x', /binary/],
  ];
  for (const [name, content, old, replacement, message] of refusals) {
    it(`refuses ${name}, and leaves the file`, async () => {
      given(content);
      await refuses(workspace.edit('f', { old, new: replacement }), message);
      assert.deepEqual(workspace.bytes('f'), Buffer.from(content));
    });
  }

  const writes: [Encoding, before: string, content: string, after: string][] = [
    ['UTF-8 with a BOM', 'a\r\n', 'x\ny\n', 'x\r\ny\r\n'],
    ['UTF-8', 'a\r\nb\nc\r\n', 'b\nc\nd\n', 'b\nc\r\nd\r\n'],
    ['UTF-8', '', 'a\r\nb\n', 'a\r\nb\n'],
    ['UTF-16LE', 'a\r\n', '\uFEFFx\n', 'x\r\n'],
    ['GBK', '中文\n', '汉字\n', '汉字\n'],
  ];
  for (const [encoding, before, content, after] of writes) {
    it(`rewrites ${JSON.stringify(before)} in ${encoding} in its own form`, async () => {
      given(encoders[encoding](before));
      await workspace.write('f', content);
      assert.deepEqual(workspace.bytes('f'), encoders[encoding](after));
    });
  }
});

describe('a text that leaves code out', () => {
  const long = Array.from({ length: 400 }, (_, line) => `line(${line});\n`).join('');
  const remarks = [
    '// ... rest of the code ...',
    '# unchanged',
    '{/* existing code */}',
    '<!-- same as before -->',
    '[... 398 lines omitted]',
  ];

  it('is refused, in a write and in an edit', async () => {
    const workspace = fresh({ a: long });
    for (const remark of remarks) await refuses(workspace.write('a', `first();\n  ${remark}\n`), /lose 398 lines/);
    await refuses(workspace.edit('a', { old: long, new: '// The rest of the file stays the same' }), /seems to stand/);
    assert.equal(workspace.bytes('a').toString(), long);
  });

  it('is told from a real cut, an old comment, and a new comment in a whole file', async () => {
    const workspace = fresh({ a: long, b: `// unchanged\n${long}`, c: long });
    await workspace.write('a', 'const unchanged = 1;\n');
    await workspace.write('b', '// unchanged\n');
    await workspace.write('c', `// The input is left unchanged.\n${long}`);
  });
});
