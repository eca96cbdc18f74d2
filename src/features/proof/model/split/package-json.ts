import * as z from 'zod';
import { parseJsonAs } from '../../../../lib/parse-json';
import { scriptsCalledBy } from './command-words';

const Table = z.record(z.string(), z.unknown());
type Table = z.infer<typeof Table>;

const RUNNER_KEYS = ['jest', 'vitest', 'mocha', 'ava', 'tap', 'c8', 'nyc'];
const CHECKER_KEYS = ['eslintConfig', 'eslintIgnore', 'prettier', 'stylelint', 'standard', 'xo', 'knip'];
const DEPENDENCY_KEYS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
const TEST_SCRIPT = /^(pre|post)?(tests?|spec|e2e|unit|coverage)([:_-]|$)/;
/** A test script may call these, but what they do is part of the product. */
const PRODUCT_SCRIPT = /^(pre|post)?(build|compile|bundle|generate|codegen|prepare|install|start)([:_-]|$)/;

export const LOCK_FILE = /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;

export function scriptsIn(manifest: string): Map<string, string> {
  const entries = Object.entries(tableIn(parse(manifest), 'scripts'));
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

/** Returns the scripts that these command lines lead to, by name. */
export function scriptsReached(manifest: string, lines: string[]): Map<string, string> {
  const scripts = scriptsIn(manifest);
  const reached = new Map<string, string>();
  const pending = lines.flatMap(scriptsCalledBy);
  for (const called of pending) {
    const prefix = called.includes('*') ? called.slice(0, called.indexOf('*')) : undefined;
    for (const [name, line] of scripts) {
      const isCalled = prefix ? name.startsWith(prefix) : [called, `pre${called}`, `post${called}`].includes(name);
      if (!isCalled || reached.has(name)) continue;
      reached.set(name, line);
      pending.push(...scriptsCalledBy(line));
    }
  }
  return reached;
}

/** Returns the scripts that these test commands lead to, without those that build or start the product. */
export function testScripts(manifest: string, lines: string[]): Map<string, string> {
  return new Map([...scriptsReached(manifest, lines)].filter(([name]) => !PRODUCT_SCRIPT.test(name)));
}

/**
 * Returns the package.json `source` with the test scripts and runner settings of `tests`, and with its packages too if
 * `withPackages` is set. A result that means the same as one of the two is that very text, so equal trees stay equal.
 */
export function splicePackageJson(source: string, tests: string, lines: string[], withPackages = false): string {
  const [ofSource, ofTests] = [parse(source), parse(tests)];
  if (!ofSource || !ofTests) return source;
  const reached = new Set([source, tests].flatMap((text) => [...testScripts(text, lines).keys()]));
  const keys = [...RUNNER_KEYS, ...(withPackages ? [...DEPENDENCY_KEYS, 'overrides', 'resolutions'] : [])];
  const spliced = takeKeys(ofSource, ofTests, (key) => keys.includes(key));
  const isTestScript = (name: string): boolean => TEST_SCRIPT.test(name) || reached.has(name);
  spliced.scripts = takeKeys(tableIn(ofSource, 'scripts'), tableIn(ofTests, 'scripts'), isTestScript);
  const means = (other: Table): boolean => canonical({ scripts: {}, ...other }) === canonical(spliced);
  return means(ofSource) ? source : means(ofTests) ? tests : `${JSON.stringify(spliced, null, 2)}\n`;
}

/**
 * Returns the package.json `source` with the linters' settings of `old`, and the scripts that these command lines lead
 * to there. If that changes nothing, the result is `source` itself.
 */
export function withCheckSettings(source: string, old: string, lines: string[]): string {
  const [ofSource, ofOld] = [parse(source), parse(old)];
  if (!ofSource || !ofOld) return source;
  const reached = scriptsReached(old, lines);
  const spliced = takeKeys(ofSource, ofOld, (key) => CHECKER_KEYS.includes(key));
  spliced.scripts = takeKeys(tableIn(ofSource, 'scripts'), tableIn(ofOld, 'scripts'), (name) => reached.has(name));
  return canonical(spliced) === canonical(ofSource) ? source : `${JSON.stringify(spliced, null, 2)}\n`;
}

/** Whether the change adds a development dependency, which the new tests may need in order to load at all. */
export function addsDevDependency(before: string, after: string): boolean {
  const known = DEPENDENCY_KEYS.flatMap((key) => Object.keys(tableIn(parse(before), key)));
  return Object.keys(tableIn(parse(after), 'devDependencies')).some((name) => !known.includes(name));
}

function takeKeys(into: Table, from: Table, isTaken: (key: string) => boolean): Table {
  const entries = Object.entries({ ...into, ...from }).map(
    ([key]) => [key, (isTaken(key) ? from : into)[key]] as const,
  );
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** Only the top level and the scripts are sorted, because the order of keys matters in `exports`. */
function canonical(manifest: Table): string {
  const sorted = (table: Table): [string, unknown][] => Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1));
  return JSON.stringify(sorted({ ...manifest, scripts: sorted(tableIn(manifest, 'scripts')) }));
}

function tableIn(manifest: Table | undefined, key: string): Table {
  return Table.safeParse(manifest?.[key]).data ?? {};
}

function parse(text: string): Table | undefined {
  return parseJsonAs(Table, text.replace(/^\uFEFF/, ''));
}
