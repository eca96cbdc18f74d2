import { nameOf } from '../../../../lib/paths';

const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|scala|groovy|rb|php|cs|swift|exs?|lua|dart|sh|bash|feature)$/;

const TEST_FOLDERS = [
  /(^|\/)(tests?|__tests__|__mocks__|e2e|cypress|test[-_]?(utils?|helpers?|support|suite))\//i,
  /(^|\/)((unit|integration|functional|acceptance|android)[-_]?tests?|[\w.]+\.(unit|integration)?tests?)\//i,
  /(^|\/)(test[-_]?(data|cases|fixtures)|(__)?fixtures(__)?|__snapshots__|[\w.-]+-snapshots|goldens?)\//i,
  /^(t|testing|features\/(step_definitions|support))\//,
];

const PROGRAM_NAMES = [
  /[._-](tests?|spec|cy|test-d)\.([cm]?[jt]sx?|sh|bash)$|_(test|spec|unittest)\.\w+$|_tests\.(py|rs)$/,
  /^test[-_].*\.(py|[cm]?[jt]s|sh|bash|rb|c|cc|cpp|lua)$|^(run[-_]?)?tests?\.(py|rs|rb|[cm]?[jt]s|sh|bash)$/,
  /[a-z\d](Tests?|IT)\.(java|kt|scala|groovy|cs|php|swift)$/,
  /\.(bats|feature)$/,
];
const HELPER_NAME = /^(test[-_.]?(utils?|helpers?|setup)|setup[-_.]?tests?)\.\w+$/i;
const TEST_NAMES = [...PROGRAM_NAMES, HELPER_NAME, /\.(snap|golden|ambr)$|\.(approved|verified)\.\w+$/];

const RUNNER_CONFIGURATION = [
  /^(jest|vitest|playwright|cypress|karma|ava|wdio)[.-]([\w-]+\.)*(config|conf|setup|workspace)\.\w+$/,
  /^(\.mocharc(\.\w+)?|mocha\.opts|\.nycrc(\.\w+)?|\.c8rc(\.\w+)?|\.taprc|tsconfig\.(test|spec)\.json)$/,
  /^(conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.coveragerc)$/,
  /^(\.rspec|phpunit(\.dist)?\.xml(\.dist)?|nextest\.toml|testng\.xml|.+\.runsettings|\.env\.test)$/,
];

/** Whether a path has a usual name of a test, a test's helper, a fixture, expected output or a runner's configuration. */
export function isTestPath(path: string): boolean {
  // Maven and Gradle ship everything under src/main, whatever it is called.
  if (/(^|\/)src\/main\/(java|kotlin|scala|groovy|resources)\//.test(path) && !/(^|\/)src\/(test|it)\//.test(path))
    return false;
  const name = nameOf(path);
  if (TEST_FOLDERS.some((folder) => folder.test(path))) return true;
  if ([...TEST_NAMES, ...RUNNER_CONFIGURATION].some((pattern) => pattern.test(name))) return true;
  // A `spec` folder may also hold an API's specification, and a module may be called `expected`.
  return CODE.test(name) ? /(^|\/)specs?\//.test(path) : /(^|\/)expected[./_-]|[._-]expected\b/.test(path);
}

/** Returns the files that hold tests, without their helpers and data: those named so, or else the code in `tests/`. */
export function testPrograms(paths: string[]): string[] {
  const candidates = paths.filter(
    (path) =>
      isTestPath(path) &&
      !isRunnerConfiguration(path) &&
      !HELPER_NAME.test(nameOf(path)) &&
      !/(^|\/)(fixtures|testdata|vendor|third[-_]party|node_modules)\//.test(path),
  );
  const named = candidates.filter((path) => PROGRAM_NAMES.some((pattern) => pattern.test(nameOf(path))));
  if (named.length > 0) return named;
  return candidates.filter(
    (path) => /^(t|tests?|specs?)\/[^/]+$/i.test(path) && (CODE.test(path) || /\.(t|c|cc|cpp)$/.test(path)),
  );
}

export function isRunnerConfiguration(path: string): boolean {
  return RUNNER_CONFIGURATION.some((pattern) => pattern.test(nameOf(path)));
}

/** Whether a path is prose for people, which cannot change what a program does. */
export function isDocPath(path: string): boolean {
  return (
    /\.(mdx?|markdown|rst|adoc)$|(^|\/)(readme|changelog|changes|news|licen[cs]e)(\.txt)?$/i.test(path) ||
    (/^docs?\//i.test(path) && !CODE.test(path))
  );
}

/**
 * Whether a file that a check runs is a test, although its name is not a test's. A check may just as well run the
 * program that is being changed, so the file must be named or written like a checker.
 */
export function isChecker(path: string, text: string): boolean {
  if (/(^|\/)(src|lib|app|cmd|bin)\//.test(path)) return false;
  const isNamedSo = /(^|[/_.-])(checks?|tests?|verify|validate|smoke|accept(ance)?|e2e)([/_.-]|$)/i.test(path);
  return isNamedSo || /\bassert/.test(text);
}
