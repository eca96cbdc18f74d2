import { MAKEFILES } from '../../../../lib/makefile';
import { nameOf } from '../../../../lib/paths';

/** A stretch of a file that holds both source and tests. A file's segments, joined, are its text. */
export interface Segment {
  text: string;
  isTest: boolean;
}

const TEST_SECTIONS: Record<string, RegExp> = {
  'pyproject.toml': /^\[+\s*tool\.(pytest|coverage|tox|hatch\.envs\.(hatch-)?test)\b/,
  'setup.cfg': /^\[(tool:pytest|coverage:|tox:|testenv)/,
  'Cargo.toml': /^\[+\s*(test|profile\.test|(target\..*\.)?dev-dependencies)\b/,
  'bunfig.toml': /^\[test\b/,
};
const SECTION = /^(?=\[\[?[\w"' -][^\n,]*\][ \t]*(?:#.*)?\r?$)/m;

/** Matches the start of each line that is not part of a recipe or a continued line. */
const MAKE_STATEMENT = /(?<!\\\r?\n)^(?=[^\t\r\n#])/m;
/** Matches a rule that runs tests, or a variable that lists them or holds the runner's options. */
const TEST_RULE =
  /^((unit|integration|e2e)[-_]?)?(tests?|check)([-_][\w-]+)?\s*:(?!=)|^(\w+_)?(TESTS?|SPECS|SUITES|tests)(_\w+|FLAGS|ARGS|OPTS)?\s*[:?+]*=/;

const CHECK_SECTIONS: Record<string, RegExp> = {
  'pyproject.toml': /^\[+\s*tool\.(ruff|mypy|(based)?pyright|ty|pylint|black|isort|flake8)\b/,
  'setup.cfg': /^\[(flake8|mypy|pylint|isort|pycodestyle)\b/,
  'Cargo.toml': /^\[(workspace\.)?lints\b/,
};
const CHECK_RULE = /^(lint|vet|fmt|format|types?|type-?check|mypy|clippy)([-_][\w-]+)?\s*:(?!=)/;

type Splitter = (text: string) => Segment[];

/** Returns the function that divides this configuration file, if it is of a kind that holds test settings. */
export function configurationSplitter(path: string): Splitter | undefined {
  return splitterOf(path, TEST_SECTIONS, TEST_RULE);
}

/** The same for the settings of linters and type checkers, which then take the place of the tests. */
export function checkSettingsSplitter(path: string): Splitter | undefined {
  return splitterOf(path, CHECK_SECTIONS, CHECK_RULE);
}

function splitterOf(path: string, sections: Record<string, RegExp>, rule: RegExp): Splitter | undefined {
  const name = nameOf(path);
  const by = (boundary: RegExp, test: RegExp) => (whole: string) =>
    whole.split(boundary).map((text) => ({ text, isTest: test.test(text) }));
  if (MAKEFILES.includes(name)) return by(MAKE_STATEMENT, rule);
  const section = Object.hasOwn(sections, name) ? sections[name] : undefined;
  return section && by(SECTION, section);
}

export function testsOf(segments: Segment[]): string[] {
  return segments.filter(({ isTest }) => isTest).map(({ text }) => text.trim());
}

/**
 * Returns the text of `source` with the tests of `tests`. If the two differ only in their source or only in their
 * tests, the result is exactly one of them, so equal trees stay equal.
 */
export function splice(source: Segment[], tests: Segment[]): string {
  const whole = (segments: Segment[]): string => segments.map(({ text }) => text).join('');
  const sourceOf = (segments: Segment[]): string =>
    segments.flatMap(({ text, isTest }) => (isTest ? [] : text.trim() || [])).join('\n');
  if (testsOf(source).join('\n') === testsOf(tests).join('\n')) return whole(source);
  if (sourceOf(source) === sourceOf(tests)) return whole(tests);
  const wanted = testsOf(tests).map((text) => `\n${text}\n`);
  return [...source.map(({ text, isTest }) => (isTest ? (wanted.shift() ?? '\n') : text)), ...wanted].join('');
}
