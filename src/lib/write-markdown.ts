import { codeBlock, codeSpan } from './read-markdown';
import { oneLine } from './text';

/**
 * Escapes a model's or a person's text as one line, so that no viewer renders it as a link, an image, HTML or layout.
 */
export function inline(text: string, max?: number): string {
  return printable(oneLine(text, max))
    .split(/((?<![`\\])`[^`]+`(?!`))/)
    .map((part, index) =>
      index % 2 === 1 ? part : part.replace(/[\\`*<[\]~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)/gu, '\\$&'),
    )
    .join('')
    .replace(/^(?:[#>+=]|-(?!-?\p{L})|\d+(?=[.)]))/u, (start) => (/\d/.test(start) ? `${start}\\` : `\\${start}`));
}

/** Escapes a model's or a person's longer text as a block quote, keeping its line breaks. */
export function quoted(text: string): string {
  const lines = text
    .trim()
    .split(/\n+/)
    .map((line) => inline(line));
  return lines.map((line) => `> ${line}`).join('\n>\n');
}

/** Escapes a model's or a person's longer text, keeping its paragraphs, list items and code blocks. */
export function prose(text: string): string {
  const blocks = text.split(/^ *```.*\n([^]*?)\n *``` *$/m).flatMap((part, index) => {
    if (index % 2 === 1) return codeBlock('', printable(part));
    return part.split(/\n\s*\n/).map((paragraph) => {
      const [lead = '', ...items] = paragraph.split(/(?:^|\n) *(?:[-*+]|\d+[.)]) +/);
      return [inline(lead), inlineList(items)].filter(Boolean).join('\n');
    });
  });
  return blocks.filter(Boolean).join('\n\n');
}

/** Removes the escapes that `inline` added, for a terminal, where Markdown is not rendered. */
export function unescaped(markdown: string): string {
  return markdown.replace(/(`+)[^]*?\1|\\([!-/:-@[-`{-~])/g, (code, _fence, escaped?: string) => escaped ?? code);
}

export function code(text: string): string {
  return codeSpan(printable(text.trim().replace(/\s*\n\s*/g, ' ↵ ')));
}

export function diffBlock(patch: string): string {
  return codeBlock('diff', printable(patch).trimEnd());
}

/** Removes control characters and bidirectional overrides, but keeps line breaks and tabs. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '');
}

/** Builds a table from cells that are already Markdown. Returns '' if there are no rows. */
export function table(head: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const row = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [row(head), row(head.map(() => '---')), ...rows.map(row)].join('\n');
}

export function list(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** Lists a model's or a person's texts, each escaped as one line. */
export function inlineList(texts: string[]): string {
  return list(texts.map((text) => inline(text)));
}

type Block = string | false | undefined;

/** Returns '' if every block is empty. */
export function section(title: string, ...blocks: Block[]): string {
  return blocks.some(Boolean) ? [`## ${title}`, ...blocks.filter(Boolean)].join('\n\n') : '';
}

export function page(title: string, ...blocks: Block[]): string {
  return `${[`# ${title}`, ...blocks.filter(Boolean)].join('\n\n')}\n`;
}
