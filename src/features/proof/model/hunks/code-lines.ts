import { type Language, tokensOf } from '../../../../lib/source-tokens';
import { rustSegments } from '../split/rust';

/** Statements that only connect files or declare types. Taking one back says nothing about the tests. */
const DECLARATIONS: Record<Language, RegExp[]> = {
  js: [
    /^(import|export)( type)? [\w$, ]*\{[^{}]*\}.*|^(import|export \*) .*/gm,
    /^(const|let|var) (\{[^{}]*\}|[\w$]+) = require\(.*|^module\.exports = (\{[\w$,\s]*\}|[\w$]+);?$/gm,
    /^(export )?(declare|interface|type) .*(\n[ \t}].*)*/gm,
  ],
  python: [/^[ \t]*(from \S+ )?import (\([^()]*\)|.*)/gm, /^__all__ = (\[[^\]]*\]|.*)/gm],
  go: [/^import (\([^()]*\)|.*)|^package .*/gm],
  rust: [/^[ \t]*(pub(\(\w+\))? )?(use [^;]*|mod \w+);/gm],
  java: [/^(import|package) .*/gm],
};

/**
 * Returns the code on each line of a file, as tokens with a space between them. It leaves out comments, docstrings,
 * imports, type declarations, Rust's tests, and the punctuation that formatters add.
 */
export function codeLines(lines: string[], language: Language): string[] {
  const blank = (text: string): string => text.replace(/[^\n]/g, '');
  const segments = language === 'rust' ? rustSegments(lines.join('\n')) : [{ text: lines.join('\n'), isTest: false }];
  const source = segments.map(({ text, isTest }) => (isTest ? blank(text) : text)).join('');
  const tokens = tokensOf(
    DECLARATIONS[language].reduce((text, pattern) => text.replace(pattern, blank), source),
    language,
  );
  const code = lines.map((): string[] => []);
  for (const { kind, text, line, indent } of tokens) {
    const isDocstring = kind === 'string' && indent !== undefined && /^r?"""/.test(lines[line - 1]?.trim() ?? '');
    if (kind !== 'comment' && !isDocstring && text !== ';' && text !== ',') code[line - 1]?.push(text);
  }
  return code.map((each) => each.join(' '));
}
