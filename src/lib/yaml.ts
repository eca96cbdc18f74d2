import {
  type Document,
  type ErrorCode,
  isAlias,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  parseDocument,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import { type Data, entriesOf, itemsOf, mapOf, textOf } from './data';
import type { Report } from './source-file';

const QUOTE_IT = 'put a value in quotes if it holds ": " or starts with a sign such as * [ { ! @ or a quote';

/** Explanations of parse errors. The parser's own messages are not shown, since they may quote a line with a secret. */
const CAUSES: Partial<Record<ErrorCode, string>> = {
  BAD_INDENT: 'a bracket is not closed, or the line is not indented like its neighbours',
  TAB_AS_INDENT: 'indent with spaces, not with tabs',
  BAD_DQ_ESCAPE: 'a backslash inside double quotes must be doubled; single quotes take it as it is',
  MULTIPLE_DOCS: 'a second document starts here; remove the ---',
  MULTILINE_IMPLICIT_KEY: 'write "name: value", with a colon and a space',
  MISSING_CHAR: 'a closing quote, a comma, or the colon and space after a name is missing',
  RESOURCE_EXHAUSTION: 'it is nested too deeply',
};

/** The parser is slow per token, especially on invalid ones. This limit allows for some thousands of entries. */
const MAX_TOKENS = 50_000;
/** Limits aliases, since nested ones can expand a small file into a huge one. */
const MAX_ALIASES = 200;
/** The tab widths to try, in order, when a file is indented with tabs. */
const TAB_WIDTHS = [2, 4];

/** Reads YAML, tolerating tabs for indentation and a title above it. */
export function readYaml(text: string, report: Report): Data | undefined {
  const parsed = parseYaml(text, report);
  if (!parsed) return undefined;
  const anchors = new Map<string, Data>();
  let aliases = 0;
  const lineOf = (node: Node): number => parsed.lines.linePos(node.range?.[0] ?? 0).line;

  const convert = (node: unknown, fallbackLine: number): Data => {
    if (!isNode(node)) return { kind: 'none', line: fallbackLine };
    const line = lineOf(node);
    if (isAlias(node)) {
      const target = ++aliases <= MAX_ALIASES ? anchors.get(node.source) : undefined;
      if (aliases > MAX_ALIASES) report(line, `The file has more than ${MAX_ALIASES} aliases. Write the values out.`);
      else if (!target) report(line, 'YAML reads a value that starts with * as an alias. Put it in quotes.');
      return target ?? { kind: 'none', line };
    }
    // YAML reads a leading `!` as a tag, which would silently turn the command `! grep x` into its opposite.
    if (node.tag?.startsWith('!')) report(line, 'YAML drops the ! at the start of this value. Put it in quotes.');
    const data: Data = isScalar(node)
      ? scalarOf(node, line)
      : isSeq(node)
        ? { kind: 'list', line, items: node.items.map((item) => convert(item, line)) }
        : convertMap(node, line);
    if (node.anchor) anchors.set(node.anchor, data);
    return data;
  };

  const convertMap = (node: YAMLMap, line: number): Data => {
    const written = node.items.map((pair) => {
      const key = convert(pair.key, line);
      return { key: textOf(key) ?? '', line: key.line, value: convert(pair.value, key.line) };
    });
    const own = written.filter(({ key }) => key !== '<<');
    const keys = new Set(own.map(({ key }) => key));
    const merged = written
      .flatMap(({ key, value }) => (key === '<<' ? itemsOf(value).flatMap(entriesOf) : []))
      .filter(({ key }) => !keys.has(key) && keys.add(key));
    return mapOf(line, [...own, ...merged], report);
  };

  return convert(parsed.document.contents, 1);
}

/** Parses YAML into a document that keeps its comments, for callers that edit the file. */
export function parseYaml(text: string, report: Report): { document: Document; lines: LineCounter } | undefined {
  if (hasTooManyTokens(text)) {
    report(undefined, 'The YAML has too many entries to read. Shorten it.');
    return undefined;
  }
  // Pasted text can contain no-break spaces, which neither YAML nor a shell treats as spaces.
  const spaced = text.replaceAll('\u00A0', ' ');
  const variants = [...new Set([spaced, ...TAB_WIDTHS.map((width) => repaired(spaced, width))])];
  let parsed = parse(spaced);
  for (const variant of variants.slice(1)) if (parsed.document.errors.length > 0) parsed = parse(variant);
  const [error] = parsed.document.errors;
  if (!error) return parsed;
  const cause = CAUSES[error.code] ?? `check the indentation, and ${QUOTE_IT}`;
  report(parsed.lines.linePos(error.pos[0]).line, `This is not valid YAML: ${cause}.`);
  return undefined;
}

function hasTooManyTokens(text: string): boolean {
  let count = 0;
  for (const token of new Lexer().lex(text)) {
    if (!/^(\s*$|#)/.test(token) && ++count > MAX_TOKENS) return true;
  }
  return false;
}

function parse(text: string): { document: Document; lines: LineCounter } {
  const lines = new LineCounter();
  // The parser's check for repeated keys is quadratic, so `mapOf` does it instead.
  return { document: parseDocument(text, { lineCounter: lines, uniqueKeys: false, prettyErrors: false }), lines };
}

/** Comments out a title or a code fence and expands leading tabs, keeping each line's number. */
function repaired(text: string, tabWidth: number): string {
  const lines = text.split('\n');
  const start = lines.findIndex((line) => /^[^#:]*:(\s|$)/.test(line));
  const isTitle = (line: string, index: number): boolean =>
    index < start && /^[^\s#%]/.test(line) && !/^[\w-]+[:：]/.test(line);
  return lines
    .map((line, index) => (isTitle(line, index) || /^```\w*$/.test(line) ? `# ${line}` : line))
    .map((line) => line.replace(/^\s+/, (indent) => indent.replaceAll('\t', ' '.repeat(tabWidth)).replace(/\s/g, ' ')))
    .join('\n');
}

function scalarOf(node: Scalar, line: number): Data {
  return node.value === null ? { kind: 'none', line } : { kind: 'text', line, text: node.source ?? '' };
}

/** Splits a Markdown file into its front matter and its body. */
export function frontMatterOf(text: string): { head: string; body: string } {
  const [whole = '', head = ''] = /^\s*---[ \t]*\n([^]*?)\n---[ \t]*(?:\n|$)/.exec(text) ?? [];
  return { head, body: text.slice(whole.length) };
}
