import { scriptsOf } from './manifests';
import { nameOf } from './paths';
import { type Setting, settingsOf } from './settings';
import { without } from './tally';
import { type Alarm, quoted, type TextChange } from './text-change';

/** Folders that hold no tests of the project's own. */
const NO_TESTS =
  /^[^a-z]*(<rootDir>[^a-z]*)?(node_modules|dist|build|out|coverage|target|vendor|venv|git|tox|next|cache|egg|docs?)[^a-z]*$/i;
/** The words of a pattern that selects tests by the usual names, and so leaves none out. */
const USUAL =
  /<rootDir>|__tests__|\b(tests?_?|_test|Tests?|specs?|src|lib|packages|py|java|[cm]?[jt]sx?|[cm]|[jt]+|sx?|x)\b/g;

/** Changes to a runner's configuration that can drop tests or hide failures. A setting may move between files. */
export function changedConfiguration(changes: TextChange[]): Alarm[] {
  const read = (side: 'before' | 'after'): (Setting & { path: string })[] =>
    changes.flatMap((change) =>
      /(^|\/)(fixtures?|testdata)\//.test(change.path)
        ? []
        : settingsOf(change.path, change[side] ?? '').map((one) => ({ ...one, path: change.path })),
    );
  const [old, now] = [read('before'), read('after')];
  const folderOf = (path: string): string => path.slice(0, -nameOf(path).length);
  const placeOf = ({ path, key }: Setting & { path: string }): string => `${folderOf(path)}\n${key}`;
  const keyOf = (setting: Setting & { path: string }): string => `${placeOf(setting)}\n${setting.value}`;
  const [wasSet, isSet] = [new Set(old.map(placeOf)), new Set(now.map(placeOf))];
  const isUsual = (value: string): boolean => !/[a-z]/i.test(value.replace(USUAL, ''));
  const fresh = new Set(changes.filter(hadNoTests).map(({ path }) => folderOf(path)));

  const lost = without(old, now, keyOf).filter(
    (one) => one.effect !== 'drops' && (isSet.has(placeOf(one)) || !isUsual(one.value)),
  );
  const raised = new Map(now.map((one) => [placeOf(one), Number(one.value)]));
  const added = without(now, old, keyOf).filter((one) => {
    if (fresh.has(folderOf(one.path))) return false;
    if (one.effect === 'drops') return !NO_TESTS.test(one.value);
    return !wasSet.has(placeOf(one)) && !isUsual(one.value) && !/members|module/.test(one.key);
  });
  return [
    ...lost
      .filter((one) => !((raised.get(placeOf(one)) ?? NaN) > Number(one.value)))
      .map(({ path, key, value }) => ({
        path,
        text: `the test runner's ${quoted(key)} no longer has ${quoted(value)}`,
      })),
    ...added.map(({ path, key, value }) => ({
      path,
      text: `the test runner's ${quoted(key)} now has ${quoted(value)}, which can drop tests or hide failures`,
    })),
  ];
}

/** Whether this manifest shows that its project is new, or had no way to run tests. */
function hadNoTests({ path, before, after }: TextChange): boolean {
  if (nameOf(path) !== 'package.json')
    return before === undefined && /^(Cargo\.toml|pom\.xml|build\.gradle(\.kts)?)$/.test(nameOf(path));
  const hasTests = (text = ''): boolean => [...scriptsOf(text).keys()].some((name) => name.includes('test'));
  return !hasTests(before) && hasTests(after);
}
