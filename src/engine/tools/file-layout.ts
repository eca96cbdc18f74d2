import { stripVTControlCharacters } from 'node:util';
import { createScanner } from 'jsonc-parser';
import * as z from 'zod';
import { parseJson, parseJsonAs } from '../../lib/parse-json';
import { excerpt, oneLine, someOf } from '../../lib/text';
import { MAX_LINE } from './page';

/** A file with a very long line counts as minified if it has no more lines than this. */
const MINIFIED_LINES = 50;
const MAX_OUTPUT = 2000;
const MAX_INDENT = 20;
const MAX_KEYS = 40;

/** Up to 500 characters. A row ends after punctuation or a space if it can, so that no word is split. */
const ROW = /[^]{1,500}$|[^]{250,499}[;,{}>\s]|[^]{1,500}(?<![\ud800-\udbff])/g;

const Text = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(''))]);
const Output = z.object({
  text: Text.optional(),
  traceback: z.array(z.string()).optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
  data: z.record(z.string(), z.unknown()).optional(),
});
const Notebook = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: Text, outputs: z.array(Output).optional() })),
});
const SourceMap = z.object({
  mappings: z.string(),
  sources: z.array(z.string().nullable()),
  sourcesContent: z.array(z.string().nullable()).optional(),
});

/** A file laid out for reading. `about` says how, and where its parts begin. */
export interface Layout {
  about: string;
  rows: string[];
}

/** Whether `layoutOf` may have a layout for this file, so that it is worth reading whole. */
export function mayNeedLayout(path: string, totalLines: number): boolean {
  return totalLines <= MINIFIED_LINES || isNotebook(path);
}

/** Lays out a notebook, a source map or a minified file. Returns undefined for a file that reads well as it is. */
export function layoutOf(path: string, lines: string[]): Layout | undefined {
  const notebook = isNotebook(path) ? parseJsonAs(Notebook, lines.join('\n')) : undefined;
  if (notebook) return notebookLayout(notebook);
  if (lines.length > MINIFIED_LINES || lines.every((line) => line.length <= MAX_LINE)) return undefined;
  const text = lines.join('\n');
  const json = parseJson(text);
  const map = SourceMap.safeParse(json).data;
  if (map) return sourceMapLayout(map);
  return json === undefined ? { about: 'Long lines are wrapped.', rows: rowsOf(text) } : jsonLayout(text);
}

function isNotebook(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

function rowsOf(text: string): string[] {
  return text.split(/\r?\n/).flatMap((line) => line.match(ROW) ?? ['']);
}

function notebookLayout({ cells }: z.infer<typeof Notebook>): Layout {
  const parts = cells.flatMap(({ cell_type: kind, source, outputs = [] }, index) => [
    `--- cell ${index + 1}, ${kind}`,
    source.trimEnd(),
    ...(outputs.length > 0 ? ['--- output', shortened(outputs.map(outputText).join('\n'))] : []),
  ]);
  return { about: 'A notebook, shown as cells with shortened outputs.', rows: rowsOf(parts.join('\n')) };
}

function shortened(output: string): string {
  return excerpt(output, MAX_OUTPUT, (count) => `[${count} characters left out]`);
}

function outputText({ text, traceback = [], ename, evalue = '', data = {} }: z.infer<typeof Output>): string {
  const others = Object.keys(data).filter((type) => type !== 'text/plain');
  const parts = [
    text ?? Text.safeParse(data['text/plain']).data,
    ...traceback.map((line) => stripVTControlCharacters(line)),
    ename && `${ename}: ${evalue}`,
    others.length > 0 && `[${others.join(', ')}]`,
  ];
  return parts.filter(Boolean).join('\n').trimEnd();
}

function sourceMapLayout({ sources, sourcesContent = [] }: z.infer<typeof SourceMap>): Layout {
  const parts = sources.map((name, index) => rowsOf(`--- ${name ?? ''}\n${sourcesContent[index] ?? ''}`.trimEnd()));
  let row = 1;
  const starts = parts.map(({ length }, index) => `${oneLine(sources[index] ?? '', 80)} ${(row += length) - length}`);
  return {
    about: `A source map, shown as its sources without the mappings. Their offsets: ${someOf(starts, MAX_KEYS)}.`,
    rows: parts.flat(),
  };
}

/** Indents token by token, because parsing would round large numbers and drop repeated keys. */
function jsonLayout(text: string): Layout {
  const scanner = createScanner(text, true);
  const rows: string[] = [];
  const keys: string[] = [];
  let [line, depth] = ['', 0];
  const endLine = (): void => {
    const indent = ' '.repeat(Math.min(depth, MAX_INDENT));
    for (const row of line.match(ROW) ?? []) rows.push(indent + row);
    line = '';
  };
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const token = text.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (token === ':' && depth === 1) keys.push(`${oneLine(line, 80)} ${rows.length + 1}`);
    if (token === '}' || token === ']') {
      endLine();
      depth--;
    }
    line += token === ':' ? ': ' : token;
    if (token === '{' || token === '[' || token === ',') endLine();
    if (token === '{' || token === '[') depth++;
  }
  endLine();
  const outline = keys.length > 0 ? ` The offsets of its keys: ${someOf(keys, MAX_KEYS)}.` : '';
  return { about: `JSON, shown indented.${outline}`, rows };
}
