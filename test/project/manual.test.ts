import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { cliCommands, referencePages } from '../../.ci/reference';

const ROOT = join(__dirname, '../..');
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const DOCS = readdirSync(join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'README.zh-CN.md', ...DOCS.map((name) => `docs/${name.replaceAll('\\', '/')}`)];
const manifest = JSON.parse(read('package.json'));

const FENCED = /^```.*\n([^]*?)^```/gm;
const prose = (path) => read(path).replace(FENCED, '');
const all = (text, pattern) => [...text.matchAll(pattern)].map(([whole, part]) => part ?? whole);
const sorted = (names) => [...new Set(names)].sort();
const flagsIn = (text) => all(text, /(?<![\w-])--[a-z][\w-]*/g);

/** Returns the anchors that GitHub gives to a page's headings. */
const anchorsOf = (path) =>
  all(prose(path), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  all(prose(page), /\]\((?!https?:)([^)\s]+)\)/g).map((link) => {
    const [file, anchor] = link.split('#');
    return { link, anchor, path: file ? posix.join(posix.dirname(page), file) : page };
  });

describe('the manual', () => {
  it('has no link to a missing file or heading', () => {
    const isSound = ({ path, anchor }) => existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));
    const broken = [...PAGES, 'CHANGELOG.md'].flatMap((page) =>
      linksOf(page).flatMap((to) => (isSound(to) ? [] : `${page}: ${to.link}`)),
    );
    assert.deepEqual(broken, []);
  });

  it("has every page in the README's index", () => {
    const linked = linksOf('README.md').map(({ path }) => path);
    assert.deepEqual(
      PAGES.filter((page) => page !== 'README.md' && !linked.includes(page)),
      [],
    );
  });

  it('names only npm scripts that exist', () => {
    const named = PAGES.flatMap((page) => all(read(page), /npm run ((?:test|bench):[\w:]+|\w+(?=`| +#| --))/g));
    assert.deepEqual(
      sorted(named).filter((name) => !manifest.scripts[name]),
      [],
    );
  });

  describe('and the built CLI', () => {
    let commands;

    before(() => {
      commands = cliCommands();
    });

    it('has up-to-date reference pages', async () => {
      const pages = [...(await referencePages(commands))];
      const stale = pages.filter(([path, text]) => read(path) !== text).map(([path]) => path);
      assert.deepEqual(stale, [], 'Run "npm run docs", and commit the result.');
    });

    it('shows only commands and options that exist', () => {
      const lines = PAGES.flatMap((page) => [
        ...all(prose(page), /`longhaul\s+([a-z][^`]*)`/g),
        ...all(read(page), FENCED).flatMap((block) => all(block, /^longhaul ([^#\n]*)/gm)),
      ]).map((line) => line.replace(/\s+/g, ' ').replace(/"[^"]*"/g, ''));
      const exists = (line) => {
        const command = commands.find(({ name }) => `${line} `.startsWith(`${name} `));
        const flags = command?.options.flatMap(({ term }) => flagsIn(term));
        return flags ? flagsIn(line).every((flag) => flags.includes(flag)) : line.startsWith('help ');
      };
      assert.ok(lines.length > 50);
      assert.deepEqual(
        lines.filter((line) => !exists(line)),
        [],
      );
    });
  });
});
