import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { longhaul } from '../support/cli';

const ROOT = join(__dirname, '../..');
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const PAGES = ['README.md', 'README.zh-CN.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];
const manifest = JSON.parse(read('package.json'));

const FENCED = /^```.*\n([^]*?)^```/gm;
const prose = (path) => read(path).replace(FENCED, '');
const all = (text, pattern) => [...text.matchAll(pattern)].map(([whole, part]) => part ?? whole);
const sorted = (names) => [...new Set(names)].sort();
const flagsIn = (text) => all(text, /(?<![\w-])--[a-z][\w-]*/g);

/** As GitHub makes them. */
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

/** The code in the first column of the tables under the headings that fit. */
const entriesOf = (page, headings) =>
  prose(page)
    .split(/^## /m)
    .filter((section) => headings.test(section))
    .flatMap((section) => all(section, /^\| (.*?) \| /gm))
    .flatMap((cell) => all(cell, /`([^`]+)`/g));

/** Each command that the help lists below this one, with its options. */
async function commandsUnder(words) {
  const { stdout } = await longhaul(ROOT, [...words, '--help']);
  const [help] = stdout.split('\nExamples:');
  const names = all(help, /^ {2}([a-z][\w-]*)/gm).filter((name) => name !== 'help');
  if (names.length === 0) return [[words.join(' '), all(help, /^ {2}(?:-\w, )?(--[\w-]+)/gm)]];
  const found = [];
  for (const name of names) found.push(...(await commandsUnder([...words, name])));
  return found;
}

describe('the manual', () => {
  it('has no link to a missing file or heading', () => {
    const isSound = ({ path, anchor }) => existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));
    const broken = PAGES.flatMap((page) => linksOf(page).flatMap((to) => (isSound(to) ? [] : `${page}: ${to.link}`)));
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
    // Those of an imagined project.
    const examples = ['e2e'];
    assert.deepEqual(
      sorted(named).filter((name) => !manifest.scripts[name] && !examples.includes(name)),
      [],
    );
  });

  it('lists the keys of config.yaml, and no others', () => {
    const { triggers, ...others } = JSON.parse(read('media/schemas/config.json')).properties;
    const keys = Object.entries(others).flatMap(([name, { properties }]) =>
      properties ? Object.keys(properties).map((inner) => `${name}.${inner}`) : name,
    );
    assert.deepEqual(sorted(entriesOf('docs/settings.md', /^Missions/)), sorted(keys));
    assert.deepEqual(sorted(entriesOf('docs/settings.md', /^The router/)), sorted(Object.keys(triggers.properties)));
  });

  it("lists the editor's settings, and no others", () => {
    const settings = [manifest.contributes.configuration].flat().flatMap(({ properties }) => Object.keys(properties));
    assert.deepEqual(sorted(entriesOf('docs/settings.md', /^In VS Code/)), sorted(settings));
  });

  describe('and the CLI', () => {
    let commands;

    before(async () => {
      commands = new Map(await commandsUnder([]));
    });

    const nameIn = (usage) => [...commands.keys()].find((name) => `${usage} `.startsWith(`${name} `));

    it('have the same commands, each with the same options', () => {
      const ofRun = entriesOf('docs/cli.md', /^Options of run/).flatMap(flagsIn);
      const usages = entriesOf('docs/cli.md', /^.*\n\n\| Command /);
      const ofAdd = flagsIn(usages.find((usage) => usage.startsWith('pitfalls add')));
      const shared = { run: ofRun, resume: ofRun, serve: ofRun, 'pitfalls edit': ofAdd };
      const listed = usages.map((usage) => {
        const name = nameIn(usage) ?? usage;
        return [name, sorted([...flagsIn(usage), ...(shared[name] ?? [])])];
      });
      const isGeneral = (flag) => ['--help', '--json', '--mission'].includes(flag);
      const real = [...commands].map(([name, flags]) => [name, sorted(flags.filter((flag) => !isGeneral(flag)))]);
      assert.deepEqual(Object.fromEntries(listed), Object.fromEntries(real));
    });

    it('agree on every command line that a page shows', () => {
      const lines = PAGES.flatMap((page) => [
        ...all(prose(page), /`longhaul\s+([a-z][^`]*)`/g),
        ...all(read(page), FENCED).flatMap((block) => all(block, /^longhaul ([^#\n]*)/gm)),
      ]).map((line) => line.replace(/\s+/g, ' ').replace(/"[^"]*"/g, ''));
      const isReal = (line) => {
        const flags = commands.get(nameIn(line)) ?? (/^(help|pitfalls$)/.test(line) ? [] : undefined);
        return flags && flagsIn(line).every((flag) => flags.includes(flag));
      };
      assert.ok(lines.length > 50);
      assert.deepEqual(
        lines.filter((line) => !isReal(line)),
        [],
      );
    });
  });
});
