import assert from 'node:assert/strict';
import { readdirSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, writeFiles } from '../../../../test/support/scratch';
import { fresh, KEY, refuses } from './open';

describe('reading a snapshot', () => {
  let workspace: ReturnType<typeof fresh>;
  let snapshot: string;
  let watched: string;
  let onDisk: unknown[];
  const all = { offset: 1, limit: 100 };

  const reads = [
    '',
    'src',
    'src/a.js',
    './src\\..\\gbk.txt',
    'wide.txt',
    'key',
    'image',
    'empty',
    'big',
    'src/a.ts',
    'lib/a.js',
    'key/below',
    '../out',
    'odd: [é]*.txt',
  ];
  const searches = [
    { pattern: 'needle' },
    { pattern: 'needle$', path: 'src', limit: 1 },
    { pattern: 'needle', exclude: ['src', '!b.js'] },
    { pattern: 'needle', path: 'odd: [é]*.txt' },
    { pattern: '中文' },
    { pattern: 'sk-dummy' },
    { pattern: 'did not store|repositoryformatversion' },
    { pattern: '(' },
    { pattern: 'needle', path: 'scr' },
  ];
  const answers = (from: { snapshot?: string }) =>
    Promise.all(
      [
        ...reads.map((path) => workspace.read(path, { ...all, ...from })),
        workspace.read('src/a.js', { offset: 2, limit: 1, ...from }),
        ...searches.map((query) => workspace.search({ path: '', limit: 50, ...query, ...from })),
      ].map((answer) => answer.catch(String)),
    );

  before(async () => {
    workspace = fresh({
      '.gitignore': '.env\n',
      'src/a.js': 'one\r\nneedle\r\nthree\r\n',
      'src/deep/b.js': 'a needle',
      'src.js': 'needle',
      'odd: [é]*.txt': 'needle',
      'gbk.txt': Buffer.from('d6d0cec4206e6565646c650a', 'hex'),
      'wide.txt': Buffer.from('\uFEFFwide\n', 'utf16le'),
      image: Buffer.from('needle\0'),
      key: KEY,
      empty: '',
      big: '',
      huge: '',
    });
    truncateSync(join(workspace.root, 'big'), 10_000_001);
    truncateSync(join(workspace.root, 'huge'), 20_000_001);
    symlinkSync('src', join(workspace.root, 'link'));
    snapshot = await workspace.snapshot();
    onDisk = await answers({});
    writeFiles(workspace.root, { '.env': 'needle', '.agent/notes.md': 'needle' });
    watched = await workspace.snapshot({ fence: { allow: [], forbid: ['.env'] }, reserved: true });

    for (const name of readdirSync(workspace.root)) {
      if (name !== '.git') rmSync(join(workspace.root, name), { recursive: true });
    }
    symlinkSync(scratchFolder({ 'a.js': 'elsewhere' }), join(workspace.root, 'src'));
  });

  it('gives what the disk gave then, errors included', async () => {
    assert.deepEqual(await answers({ snapshot }), onDisk);
  });

  it('searches nothing that only watching added', async () => {
    assert.deepEqual((await answers({ snapshot: watched })).slice(-searches.length), onDisk.slice(-searches.length));
  });

  it('shows a link, and does not follow it', async () => {
    assert.deepEqual((await workspace.read('link', { ...all, snapshot })).lines, ['[a symbolic link to src]']);
    await refuses(workspace.read('link/a.js', { ...all, snapshot }), /link is a symbolic link/);
  });

  it('says what it does not hold', async () => {
    await refuses(workspace.read('huge', { ...all, snapshot }), /does not hold the content of huge: it is larger/);
    await refuses(workspace.read('key', { ...all, snapshot: '0'.repeat(40) }), /There is no snapshot/);
  });

  it('gives many texts at once', async () => {
    const texts = {
      'gbk.txt': '中文 needle\n',
      'wide.txt': 'wide\n',
      key: '[hidden key]',
      gone: undefined,
      src: undefined,
      image: '',
      big: '',
      huge: '',
      link: '',
      'src.js': 'needle',
      'odd: [é]*.txt': 'needle',
    };
    assert.deepEqual(await workspace.texts(snapshot, Object.keys(texts), 1000), Object.values(texts));
    assert.deepEqual(await workspace.texts(snapshot, ['src.js'], 5), ['']);
  });
});
