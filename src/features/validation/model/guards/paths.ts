export type Language = 'js' | 'python' | 'go' | 'rust' | 'java';

const LANGUAGES: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, 'js'],
  [/\.py$/, 'python'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [/\.java$/, 'java'],
];

const TEST_FOLDER = /(^|\/)(tests?|__tests__|__mocks__|e2e|cypress|testutils?|(unit|integration)[-_]?tests?)\//i;
const TEST_NAME = /[._-](test|spec|cy)\.[cm]?[jt]sx?$|_(test|spec)\.\w+$|^test[-_].*\.(py|[cm]?[jt]s|sh)$|\.bats$/;
const TEST_MODULE = /^(tests?\.(py|rs|[cm]?[jt]s)|conftest\.py|test_?(utils?|helpers?)\.\w+|\w+_tests\.(py|rs))$/;
const DATA_FOLDER = /(^|\/)(test[-_]?data|(__)?fixtures(__)?|__snapshots__|goldens?)\//i;

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(([ending]) => ending.test(path))?.[1];
}

/** Tests, their helpers, fixtures, snapshots and golden files. */
export function isTestPath(written: string): boolean {
  const path = written.replaceAll('\\', '/');
  const name = nameOf(path);
  if (TEST_FOLDER.test(path) || DATA_FOLDER.test(path) || TEST_NAME.test(name) || TEST_MODULE.test(name)) return true;
  if (/^expected[._-]|\.expected\b/.test(name) && !languageOf(path)) return true;
  if (/(^|\/)(specs?|testing)\//.test(path)) return languageOf(path) !== undefined;
  return (
    /\.(snap|golden|ambr)$|\.approved\.\w+$/.test(name) ||
    (/(Tests?|[a-z]IT)\.java$/.test(name) && !path.includes('src/main/'))
  );
}

/** What tests read, as opposed to what a runner runs. */
export function isTestData(path: string): boolean {
  if (!isTestPath(path)) return false;
  return !languageOf(path) || /(^|\/)(testdata|__snapshots__|goldens?)\//.test(path);
}

const SET_ASIDE =
  /(^|\/)(node_modules|testdata|\.\w[^/]*|_?(disabled|skip(ped)?|ignored?|archived?|old|broken|fixtures))\//;

/** What the default search of its runner finds a file by. Every runner of its language knows the name, some the folder. */
export function foundBy(path: string): 'name' | 'folder' | undefined {
  if (SET_ASIDE.test(path)) return undefined;
  const name = nameOf(path);
  switch (languageOf(path)) {
    case 'js':
      if (/[._-](test|spec|cy)\.\w+$|^test[-.]/.test(name)) return 'name';
      return /(^|\/)(test|__tests__|spec)\//.test(path) ? 'folder' : undefined;
    case 'python':
      return /^test|_test\.py$/.test(name) ? 'name' : undefined;
    case 'go':
      return /(?<!_(windows|plan9|js|wasm|aix))_test\.go$/.test(name) && !/(^|\/)[_.]/.test(path) ? 'name' : undefined;
    case 'rust':
      return /(^|\/)(src|tests)\//.test(path) ? 'folder' : undefined;
    case 'java':
      return /^Test|(Tests?|TestCase)\.java$/.test(name) && !path.includes('src/main/') ? 'name' : undefined;
    case undefined:
      return undefined;
  }
}

/** What a reader of the project reads: not its licence, its build's lists, or instructions for agents. */
export function isDocPath(written: string): boolean {
  const path = written.replaceAll('\\', '/');
  const name = nameOf(path);
  if (/^(agents|claude|gemini|skill|licen[cs]e|copying|notice|unlicense)\b/i.test(name)) return false;
  const isInManual = /(^|\/)(docs?|documentation|man)\//i.test(path);
  // The files that a person writes for "run --goal" and "--contract" describe the mission, not the project.
  if (!isInManual && /^(goal|(validation-)?contract)\.md$/i.test(name)) return false;
  if (/(^|\/)(node_modules|\.(?!github\/)\w[^/]*)\/|copilot-instructions/.test(path) || DATA_FOLDER.test(path))
    return false;
  if (/^(readme|changelog|changes|history|news|usage|manual)(\.txt)?$/i.test(name)) return true;
  return /\.(mdx?|markdown|rst|adoc|asciidoc)$/i.test(name) || isInManual;
}

/** Other people's code, and what a build makes. */
export function isForeign(path: string): boolean {
  return /(^|\/)(node_modules|_?vendor(ed)?|third[-_]party|\.?venv|site-packages|__pycache__|dist)\/|\.min\.\w+$/.test(
    path,
  );
}
