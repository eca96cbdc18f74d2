import { diffArrays } from 'diff';

const NEW_TEST =
  /^\s*((async )?def test|func (Test|Example|Benchmark|Fuzz)|(it|test|describe|suite|context|specify)(\.each\b|\s*[('"])|#\[[\w:]*test\b|@(Parameterized)?Test\b|\[(Fact|Theory|Test\w*)\b|(public )?function test)/;
const IMPORT = /^\s*($|(import|from|use|using|require|require_relative)\b|(const|let|var) .*= require\(|"[\w./-]+"$)/;
/** The most lines that may differ, which bounds the time of a comparison. */
const MAX_EDITS = 3000;

/**
 * Whether a test file has only gained tests and imports. Any other added line counts as an edit, since it may skip an
 * old test or end it early.
 */
export function onlyAddsTests(before: string, after: string): boolean {
  const linesOf = (text: string): string[] => text.trimEnd().split(/\r?\n/);
  const parts = diffArrays(linesOf(before), linesOf(after), { maxEditLength: MAX_EDITS });
  const isHarmless = (lines: string[]): boolean =>
    lines.some((line) => NEW_TEST.test(line)) || lines.every((line) => IMPORT.test(line));
  const isExtendedImport = (lines: string[], next = { added: false, value: [''] }): boolean =>
    next.added && lines.every((line) => IMPORT.test(line)) && keepsWords(lines.join('\n'), next.value.join('\n'));
  return (
    parts?.every(({ added, removed, value }, index) =>
      removed ? isExtendedImport(value, parts[index + 1]) : !added || isHarmless(value),
    ) ?? false
  );
}

function keepsWords(before: string, after: string): boolean {
  const wordsOf = (text: string): string[] => text.match(/[\w./@-]+/g) ?? [];
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MAX_EDITS });
  return parts?.every(({ removed }) => !removed) ?? false;
}
