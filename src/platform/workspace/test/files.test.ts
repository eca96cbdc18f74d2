import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { git, scratchFolder } from '../../../../test/support/scratch';
import { fresh, KEY, refuses, withEnvironment } from './open';

describe('paths and files', () => {
  let workspace: ReturnType<typeof fresh>;
  const all = { offset: 1, limit: 100 };
  before(() => {
    workspace = fresh({
      'src/cart.ts': 'one\r\ntwo\nthree\n',
      'src/deep/price.ts': '',
      'aux.c': '',
      '..dots': '',
      huge: '',
      binary: Buffer.from([1, 0]),
      config: `key=${KEY}\nmode=none\n`,
    });
    const links = { alias: 'src', dangling: 'src/later.ts', away: scratchFolder(), loop: 'loop' };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(workspace.root, name));
    truncateSync(join(workspace.root, 'huge'), 2 ** 30);
    execFileSync('mkfifo', [join(workspace.root, 'pipe')]);
  });

  const spellings = {
    'src\\cart.ts': 'src/cart.ts',
    './src//deep/../cart.ts': 'src/cart.ts',
    'alias/new/file.ts': 'src/new/file.ts',
    dangling: 'src/later.ts',
    '/path/to/repo/lib/new.ts': 'lib/new.ts',
    '/home/user/shop/src/cart.ts': 'src/cart.ts',
    '/home/user/documents/new.txt': 'new.txt',
    'src/': 'src',
    '.': '',
    '..dots': '..dots',
    'aux.c': 'aux.c',
  };
  for (const [written, path] of Object.entries(spellings)) {
    it(`resolves ${written}`, async () => assert.equal(await workspace.resolve(written), path));
  }

  it('resolves an absolute path inside the repository', async () => {
    assert.equal(await workspace.resolve(join(workspace.root, 'alias/cart.ts')), 'src/cart.ts');
  });

  const unreadable = {
    '../other': /outside the repository/,
    '/srv/project/src/cart.ts': /outside the repository.*"src\/cart.ts"/,
    '/project/src/new.ts': /outside the repository.*"src\/new.ts"/,
    'Q:\\project\\src\\cart.ts': /outside the repository.*"src\/cart.ts"/,
    '~/notes.txt': /outside the repository/,
    'away/file': /through a symbolic link/,
    loop: /loop/,
    'src/NUL.txt': /reserved name/,
    'src/crat.ts': /Did you mean "src\/cart.ts"/,
    'src/cart.js': /Did you mean "src\/cart.ts"/,
    'lib/price.ts': /Did you mean "src\/deep\/price.ts"/,
    'src/cart.ts/inner/thing': /does not exist/,
    binary: /binary file/,
    pipe: /not a regular file/,
    huge: /too large.*limit is 10000000/,
  };
  for (const [path, message] of Object.entries(unreadable)) {
    it(`refuses to read ${path}`, () => refuses(workspace.read(path, all), message));
  }

  const unwritable = { src: /is a folder/, pipe: /not a regular file/, 'config/x': /a file stands/, nul: /reserved/ };
  for (const [path, message] of Object.entries(unwritable)) {
    it(`refuses to write ${path}`, () => refuses(workspace.write(path, 'x'), message));
  }

  it('reads, writes and edits with no git at hand', async () => {
    await withEnvironment({ PATH: scratchFolder() }, async () => {
      assert.deepEqual(await workspace.read('src/cart.ts', { offset: 1, limit: 2 }), {
        lines: ['one', 'two'],
        totalLines: 3,
      });
      assert.deepEqual((await workspace.read('src', all)).lines, ['cart.ts', 'deep/']);
      await workspace.write('new/folder/a', 'a');
      await workspace.edit('new/folder/a', { old: 'a', new: 'b' });
    });
    assert.equal(workspace.bytes('new/folder/a').toString(), 'b');
  });

  it('hides a key, and does not let the mask be saved over it', async () => {
    const { lines } = await workspace.read('config', all);
    assert.deepEqual(lines, ['key=[hidden key]', 'mode=none']);
    await refuses(workspace.write('config', lines.join('\n')), /holds a key/);
  });

  it("reads and writes Longhaul's own files as bytes", async () => {
    assert.equal(await workspace.readBytes('.agent/b', 9), undefined);
    assert.deepEqual(await workspace.entries('.agent'), []);
    for (const name of ['b', 'a']) await workspace.writeBytes(`.agent/${name}`, Buffer.from([0, 1]));
    assert.deepEqual(await workspace.readBytes('.agent/b', 2), Buffer.from([0, 1]));
    assert.deepEqual(await workspace.entries('.agent'), ['a', 'b']);
    await refuses(workspace.readBytes('.agent/b', 1), /too large/);
  });

  it('leaves the old file, and nothing else, when a write runs out of room', async () => {
    const { root, bytes, sh } = fresh({ f: 'old' });
    const module = JSON.stringify(join(__dirname, '../files/bytes.ts'));
    const script = `require(${module}).writeBytes(".", "f", Buffer.alloc(9e6)).catch((e) => console.log(e.message))`;
    const result = await sh(`ulimit -f 4000; "${process.execPath}" -r "${require.resolve('tsx/cjs')}" -e '${script}'`);
    assert.match(result.output, /f was not written/);
    assert.equal(bytes('f').toString(), 'old');
    assert.deepEqual(readdirSync(root).sort(), ['.git', 'f']);
  });
});

describe('listing and searching', () => {
  let workspace: ReturnType<typeof fresh>;
  before(() => {
    workspace = fresh({
      '.gitignore': '*.log\n',
      '.agent/notes': 'needle',
      '[a]/crlf': 'x\r\nneedle 42\r\n',
      'a/untracked': `needle ${KEY}`,
      binary: Buffer.from('needle\0'),
      deleted: 'needle',
      gbk: iconv.encode('needle 计算总价\n', 'gbk'),
      'ignored.log': 'needle',
      'kept.log': 'needle',
      latin: Buffer.from('needle café\n', 'latin1'),
      long: `${'x'.repeat(5000)} pin ${'y'.repeat(5000)}`,
      'nested/inner': 'needle',
      中文: '总价 --flag',
    });
    git(workspace.root, 'add', '-f', 'kept.log', 'deleted', '.agent', 'gbk');
    git(join(workspace.root, 'nested'), 'init', '-q');
    rmSync(join(workspace.root, 'deleted'));
  });
  const search = (pattern: string, path = '', limit = 50) => workspace.search({ pattern, path, limit });

  it('lists what is on disk and not ignored', async () => {
    const expected = '.gitignore [a]/crlf a/untracked binary gbk kept.log latin long nested/inner 中文';
    assert.deepEqual(await workspace.files(), expected.split(' '));
  });

  it('lists only the files with given names, in any case and any repository, unless they are deleted or ignored', async () => {
    const names = [
      'Guide.md',
      'a/gone/guide.md',
      'a/guide.md.old',
      'ignored/guide.md',
      'nested/GUIDE.md',
      '中/guide.md',
    ];
    const { root, files } = fresh({
      '.gitignore': 'ignored\n',
      ...Object.fromEntries(names.map((name) => [name, ''])),
    });
    git(root, 'add', 'a', '中');
    git(root, 'init', '-q', 'nested');
    rmSync(join(root, 'a/gone'), { recursive: true });
    assert.deepEqual(await files(['guide.md']), ['Guide.md', 'nested/GUIDE.md', '中/guide.md']);
  });

  const searches: [pattern: string, path: string, found: string[]][] = [
    ['^needle$', '', ['kept.log:1:needle', 'nested/inner:1:needle']],
    ['\\d+$', '[a]', ['[a]/crlf:2:needle 42']],
    ['(?i)NEEDLE', 'a', ['a/untracked:1:needle [hidden key]']],
    ['needle', 'gbk', ['gbk:1:needle 计算总价']],
    ['needle', 'nested/inner', ['nested/inner:1:needle']],
    ['[总和]价', '', ['gbk:1:needle 计算总价', '中文:1:总价 --flag']],
    ['caf\\u00e9', '', ['latin:1:needle café']],
    ['--flag', '', ['中文:1:总价 --flag']],
    ['absent', '', []],
  ];
  for (const [pattern, path, found] of searches) {
    it(`finds /${pattern}/ in "${path}"`, async () => {
      const { matches, more } = await search(pattern, path);
      assert.deepEqual(
        matches.map((match) => `${match.path}:${match.line}:${match.text}`),
        found,
      );
      assert.equal(more, false);
    });
  }

  it('bounds the matches, and a long line around its match', async () => {
    const { matches, more } = await search('needle', '', 2);
    assert.deepEqual([matches.length, more], [2, true]);
    assert.match((await search('pin')).matches[0].text, /^\.\.\.x{99} pin y{296}\.\.\.$/);
  });

  it('stops reading when there are more matches than it can hold', async () => {
    const { matches, more } = await fresh({ f: `${'a'.repeat(999)}\n`.repeat(9000) }).search({
      pattern: 'a',
      path: '',
      limit: 1,
    });
    assert.deepEqual([matches.length, more], [1, true]);
  });

  it('finds Chinese in a file of very many lines', async () => {
    const large = fresh({ f: iconv.encode(`${'a line of code\n'.repeat(300_000)}中文`, 'gbk') });
    const { matches } = await large.search({ pattern: '中文', path: '', limit: 1 });
    assert.deepEqual(matches, [{ path: 'f', line: 300_001, text: '中文' }]);
  });

  it('refuses a broken pattern and a missing path', async () => {
    await refuses(search('total('), /\/total\(\/ failed: missing closing parenthesis/);
    await refuses(search('a', 'nestd'), /Did you mean "nested"/);
  });
});

describe('a search that leaves out secret files', () => {
  it('neither shows nor counts their matches', async () => {
    const workspace = fresh({ '.ENV': 'x\nx', '.env.example': 'x', 'a/b.pem': 'x', 'keys/c': 'x', 'z/keys/d': 'x' });
    const exclude = ['!**/.env.example', '.env*', '**/*.{pem,key}', './keys/'];
    const { matches, more } = await workspace.search({ pattern: 'x', path: '', limit: 2, exclude });
    assert.deepEqual([matches.map(({ path }) => path), more], [['.env.example', 'z/keys/d'], false]);
  });
});
