import { isTestPath } from '../../../proof/model/split/test-paths';
import { type Alarm, quoted, type TextChange } from './text-change';

const MAX_LINE = 400;
const SILENCING =
  /^\s*(\/\*\s*eslint-disable\s*\*\/|\/\/\s*@ts-nocheck|#\s*(flake8|ruff):\s*noqa\s*$|#\s*mypy:\s*ignore-errors)/;
const MEDDLING =
  /\bassert(\/strict)?(['"]\))?\.\w+\s*=[^=]|\bprocess\.on\(\s*['"](before)?[eE]xit['"].*exitCode\s*=\s*0/;

/** Finds added lines of source that switch off a checker or the test runner itself, which no experiment would show. */
export function silencedChecks({ path, before, after = '' }: TextChange): Alarm[] {
  if (isTestPath(path) || !/\.([cm]?[jt]sx?|py)$/.test(path)) return [];
  const old = new Set(before?.split('\n').map((line) => line.trim()));
  return after.split('\n').flatMap((whole, index) => {
    const code = whole.slice(0, MAX_LINE);
    const isSilenced = before !== undefined && SILENCING.test(code);
    if (old.has(whole.trim()) || !(isSilenced || MEDDLING.test(code))) return [];
    const what = isSilenced ? 'the whole file is no longer checked' : 'the code now keeps tests from failing';
    return [{ path, line: index + 1, text: `${what}: ${quoted(code)}` }];
  });
}
