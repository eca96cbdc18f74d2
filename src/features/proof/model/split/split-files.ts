import { matcherOf } from '../../../../core/scope';
import { MAKEFILES } from '../../../../lib/makefile';
import { nameOf } from '../../../../lib/paths';
import type { ProofPlan, SplitChange } from '../../schema/proof';
import { filesRunBy, folderOf, stepsOf } from './command-words';
import { addsDevDependency, LOCK_FILE, splicePackageJson, testScripts } from './package-json';
import { nestedRustTests, rustSegments, rustTestModules } from './rust';
import { configurationSplitter, splice, testsOf } from './segments';
import { isChecker, isTestPath } from './test-paths';

/** A changed file. A side is undefined where the file does not exist, and '' where its text was not read. */
export interface ChangedFile {
  path: string;
  before?: string;
  after?: string;
}

/** Which version of a changed file an experiment gets: the old one, the new one, or a mix of the two. */
export type Content = 'before' | 'after' | { text: string };

export interface SplitFile {
  path: string;
  red: Content;
  oldTests: Content;
}

export type SplitFiles = { files: SplitFile[] } & Omit<
  SplitChange,
  'trees' | 'versions' | 'extendedTests' | 'hadTests' | 'configuration' | 'configured'
>;

export const isPackageJson = (path: string): boolean => nameOf(path) === 'package.json' && !isTestPath(path);

/** Whether `splitFiles` needs the text of this changed file. `programs` are those of `programsRun`. */
export function needsText(path: string, programs: Programs): boolean {
  if (isTestPath(path)) return false;
  return isPackageJson(path) || path.endsWith('.rs') || !!configurationSplitter(path) || programs.has(path);
}

/** The files that the test commands and checks run. The value is true if a test command does nothing else. */
export type Programs = Map<string, boolean>;

/** `manifests` are the package.json files of both trees, whose scripts the commands may call. */
export function programsRun(plan: ProofPlan, manifests: { path: string; text: string }[]): Programs {
  const programs: Programs = new Map();
  for (const { command, cwd, isSuite } of testLines(plan)) {
    const scripts = manifests.flatMap(({ path, text }) =>
      [...testScripts(text, [command])].map(([name, line]) => ({ line, cwd: folderOf(path), isMain: name === 'test' })),
    );
    for (const { line, cwd: folder, isMain } of [{ line: command, cwd, isMain: true }, ...scripts])
      for (const file of filesRunBy(line, folder))
        programs.set(file, programs.get(file) === true || (isSuite && isMain && stepsOf(line).length === 1));
  }
  return programs;
}

/**
 * Adds the files that shell scripts among `programs` run in turn, and those of the Makefile's test rules. `read` returns
 * a file of the old tree.
 */
export async function withIndirectPrograms(
  programs: Programs,
  read: (path: string) => Promise<string | undefined>,
): Promise<Programs> {
  const all = new Map(programs);
  const addFrom = (script: string, folders: string[]): void => {
    // A path may begin with a variable or a substitution, which mostly stands for the script's folder or the root.
    const plain = script.replace(/^\t[@+-]+/gm, '').replace(/(\$\([^)]*\)|\$\{[^}]*\}|\$\w+)"?\//g, './');
    for (const file of folders.flatMap((folder) => filesRunBy(plain, folder))) all.set(file, all.get(file) ?? false);
  };
  for (const name of MAKEFILES)
    addFrom(testsOf(configurationSplitter(name)?.((await read(name)) ?? '') ?? []).join('\n'), ['']);
  for (const [path] of all) {
    const text = /\.(ba)?sh$|(^|\/)[\w-]+$/.test(path) ? ((await read(path)) ?? '') : '';
    if (/\.(ba)?sh$/.test(path) || /^#!.*sh\b/.test(text)) addFrom(text, ['', folderOf(path)]);
  }
  return all;
}

/** Decides for each changed file what the two mixed trees hold: `red` the new tests, and `oldTests` the new source. */
export function splitFiles(changes: ChangedFile[], plan: ProofPlan, programs: Programs): SplitFiles {
  const isTest = testMatcher(changes, plan, programs);
  const sources = changes.filter((file) => !isTest(file));
  const lines = testLines(plan).map(({ command }) => command);
  const manifests = sources.filter(({ path }) => isPackageJson(path));
  const withPackages = manifests.some(({ before, after }) => before && after && addsDevDependency(before, after));
  const rust = splitRust(sources.filter(({ path }) => path.endsWith('.rs')));

  const split = (file: ChangedFile): SplitFile => {
    const { path, before, after } = file;
    if (isTest(file)) return { path, red: 'after', oldTests: 'before' };
    if (withPackages && LOCK_FILE.test(path)) return { path, red: 'after', oldTests: 'after' };
    const segments = path.endsWith('.rs') ? rustSegments : configurationSplitter(path);
    if (before && after && isPackageJson(path))
      return mixed(
        file,
        splicePackageJson(before, after, lines, withPackages),
        splicePackageJson(after, before, lines),
      );
    if (before && after && segments)
      return mixed(file, splice(segments(before), segments(after)), splice(segments(after), segments(before)));
    return { path, red: 'before', oldTests: 'after' };
  };
  const files = changes.map(split);
  const existed = new Set(changes.filter(({ before }) => before !== undefined).map(({ path }) => path));
  const tests = files.filter(({ oldTests }) => oldTests !== 'after').map(({ path }) => path);
  return {
    files,
    changed: changes.map(({ path }) => path),
    deleted: changes.filter(({ after }) => after === undefined).map(({ path }) => path),
    tests,
    editedTests: tests.filter((path) => existed.has(path)),
    deletedTests: changes.filter((file) => file.after === undefined && isTest(file)).map(({ path }) => path),
    ...rust,
  };
}

function testLines({ commands, assertions }: ProofPlan): { command: string; cwd?: string; isSuite: boolean }[] {
  return [
    ...commands.filter(({ kind }) => kind === 'test').map(({ command, cwd }) => ({ command, cwd, isSuite: true })),
    ...assertions.flatMap(({ check }) => (check ? { command: check, isSuite: false } : [])),
  ];
}

function testMatcher(changes: ChangedFile[], plan: ProofPlan, programs: Programs): (file: ChangedFile) => boolean {
  const isListed = matcherOf(plan.testPaths);
  const modules = changes
    .filter(({ path }) => path.endsWith('.rs'))
    .flatMap(({ path, before = '', after = '' }) => [before, after].flatMap((text) => rustTestModules(path, text)));
  return ({ path, before = '', after = '' }) =>
    isTestPath(path) ||
    isListed(path) ||
    modules.some((module) => (module.endsWith('/') ? path.startsWith(module) : path === module)) ||
    programs.get(path) === true ||
    (programs.has(path) && isChecker(path, before + after));
}

function mixed({ path, before, after }: ChangedFile, red: string, oldTests: string): SplitFile {
  const contentOf = (text: string): Content => (text === before ? 'before' : text === after ? 'after' : { text });
  return { path, red: contentOf(red), oldTests: contentOf(oldTests) };
}

/**
 * Finds the Rust tests that splicing cannot carry over: those in a file that one tree lacks, and those inside another
 * item. Nothing is missed if the new tree still has the same test word for word, as after a file has been moved.
 */
function splitRust(files: ChangedFile[]): Pick<SplitChange, 'inseparable' | 'hasTestsInNewSource'> {
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  const added = files.filter(({ before }) => before === undefined).map(({ after = '' }) => after);
  const inseparable = files.filter(({ before = '', after }) => {
    const stuck = [...nestedRustTests(before), ...(after === undefined ? testsOf(rustSegments(before)) : [])];
    const places = (after === undefined ? added : [after]).map(squeezed);
    // A module may gain tests at its end, so its closing brace is left out of the comparison.
    const isKept = (test: string): boolean => places.some((text) => text.includes(squeezed(test).slice(0, -1)));
    return stuck.some((test) => /#\[[\w:]*test\b(?!\s*\))/.test(test) && !isKept(test));
  });
  return {
    inseparable: inseparable.map(({ path }) => path),
    hasTestsInNewSource: added.some((text) => testsOf(rustSegments(text)).length > 0),
  };
}
