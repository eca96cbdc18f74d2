import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { LineCounter } from 'yaml';
import { type Data, mapOf } from './data';
import type { Report } from './source-file';

const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'names and text need straight double quotes (")',
  PropertyNameExpected: 'a name in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing before this, or a quote inside text needs a backslash',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'more follows after the last bracket',
  UnexpectedEndOfComment: 'a comment is never closed',
  UnexpectedEndOfString: 'text is not closed with a quote on its line',
  InvalidEscapeCharacter: 'a backslash inside text must be doubled',
  InvalidUnicode: 'a backslash inside text must be doubled',
  InvalidCharacter: 'text holds a control character',
};

/** Reads JSON, tolerating comments, trailing commas, a title above it and a code fence around it. */
export function readJson(written: string, report: Report): Data | undefined {
  const text = withoutWrapping(written);
  if (text.trim() === '') return { kind: 'none', line: 1 };
  const lines = new LineCounter();
  lines.addNewLine(0);
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines.addNewLine(at + 1);
  const lineOf = ({ offset }: { offset: number }): number => lines.linePos(offset).line;

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  // Only the first error is reported, since later ones mostly follow from it.
  const [error] = errors;
  if (error) {
    const cause = CAUSES[printParseErrorCode(error.error)] ?? 'a number is malformed';
    report(lineOf(error), `This is not valid JSON: ${cause}.`);
    return undefined;
  }

  const convert = (node: Node | undefined): Data => {
    const line = node ? lineOf(node) : 1;
    if (!node || node.type === 'null') return { kind: 'none', line };
    if (node.type === 'string') return { kind: 'text', line, text: String(node.value) };
    if (!node.children) return { kind: 'text', line, text: text.slice(node.offset, node.offset + node.length) };
    if (node.type === 'array') return { kind: 'list', line, items: node.children.map(convert) };
    const entries = node.children.map((property) => ({
      key: String(property.children?.[0]?.value),
      line: lineOf(property),
      value: convert(property.children?.[1]),
    }));
    return mapOf(line, entries, report);
  };
  return convert(root);
}

/** Blanks the title and code fence rather than removing them, so that each line keeps its number. */
function withoutWrapping(text: string): string {
  const lines = text.split('\n').map((line) => (/^(```|~~~)\w*$/.test(line.trim()) ? '' : line));
  const start = lines.findIndex((line) => /^\s*([[{]|\/\*)|"\s*:/.test(line));
  return lines
    .map((line, index) => (index < start ? '' : line))
    .map((line) => line.replace(/^\s+/, ' ').replaceAll('\t', ' ').trimEnd())
    .join('\n');
}
