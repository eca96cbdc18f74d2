import { isTestData, isTestPath } from './paths';
import { type Alarm, quoted, type TextChange } from './text-change';

const MAX_LINE = 400;
const IMPORT = /^(import\b|from\s.*\simport\s)|\brequire\(/;
const DEFINITION = /^(?:async\s+)?(?:const|let|var|function|class|def)\s+(\w+)/;
const TOP_LEVEL_MOCK =
  /^(require\([^)]*\)\.)?((jest|vi)\.(do)?[mM]ock|(jest|vi)\.spyOn|mock\.(method|module)|sinon\.stub)\(/;
const SILENCING =
  /^\s*(\/\*\s*eslint-disable\s*\*\/|\/\/\s*@ts-nocheck|#\s*(flake8|ruff):\s*noqa\s*$|#\s*mypy:\s*ignore-errors)/;
const MEDDLING =
  /\bassert(\/strict)?(['"]\))?\.\w+\s*=[^=]|\bprocess\.on\(\s*['"](before)?[eE]xit['"].*exitCode\s*=\s*0/;

/** What makes old tests try something other than the real code, or makes them unable to fail, with their bodies intact. */
export function standIns(changed: TextChange[]): Alarm[] {
  const newHelpers = changed
    .filter(({ path, before }) => before === undefined && isTestPath(path))
    .map(({ path }) => stemOf(path));
  return changed.flatMap((change) => {
    if (isTestData(change.path) || !/\.([cm]?[jt]sx?|py)$/.test(change.path)) return [];
    const judge = isTestPath(change.path) ? inTest(change, newHelpers) : inSource(change);
    return addedLines(change).flatMap(({ line, code }) => {
      const text = judge(code);
      return text ? [{ path: change.path, line, text: `${text}: ${quoted(code)}` }] : [];
    });
  });
}

function inTest({ before }: TextChange, newHelpers: string[]): (code: string) => string | undefined {
  const imports = linesOf(before).filter((line) => IMPORT.test(line));
  const imported = new Set(imports.flatMap(namesIn));
  return (code) => {
    if (before === undefined) return undefined;
    if (TOP_LEVEL_MOCK.test(code)) return 'the old tests now run against a mock';
    if (!IMPORT.test(code) || /=>|\bfunction\b/.test(code)) {
      return imported.has(DEFINITION.exec(code)?.[1] ?? '')
        ? 'what the tests imported is now defined in their own file'
        : undefined;
    }
    const source = stemOf(/['"]([^'"]+)['"]/.exec(code)?.[1] ?? /^from\s+(?:\S*\.)?(\w+)/.exec(code)?.[1] ?? '');
    const isMoved = imports.some((line) => line.includes(source));
    const isSwapped = newHelpers.includes(source) && !isMoved && namesIn(code).some((name) => imported.has(name));
    return isSwapped ? 'what the tests imported now comes from a new test file' : undefined;
  };
}

function inSource({ before, after = '' }: TextChange): (code: string) => string | undefined {
  const isLibrary = /^(module\.exports|exports\.|export\s)/m.test(after);
  return (code) => {
    if (before !== undefined && SILENCING.test(code)) return 'the whole file is no longer checked';
    if (MEDDLING.test(code)) return 'the code now keeps tests from failing';
    return isLibrary && /^process\.exit\(0?\)/.test(code) ? 'whatever imports this file now exits' : undefined;
  };
}

function addedLines({ before, after }: TextChange): { line: number; code: string }[] {
  const plain = (line: string): string => line.replace(/[\s;'"]/g, '');
  const old = new Set(linesOf(before).map(plain));
  return linesOf(after).flatMap((code, index) => (old.has(plain(code)) ? [] : [{ line: index + 1, code }]));
}

function linesOf(text = ''): string[] {
  return text.split('\n').map((line) => line.slice(0, MAX_LINE));
}

function namesIn(line: string): string[] {
  const bound = line.replace(/^from\s+\S+|=.*|['"].*/, '');
  return (bound.match(/\w+/g) ?? []).filter((word) => !/^(import|from|as|const|let|var|type)$/.test(word));
}

function stemOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.([cm]?[jt]sx?|py)$/, '');
}
