import { withoutColour } from './decode-text';
import type { Report } from './source-file';
import { indentOf } from './text';

/**
 * One line of Markdown. The readers work on lines rather than a CommonMark tree, because people are loose about blank
 * lines and indentation, and a command must be read exactly as typed. It also keeps parsing linear in time.
 */
export interface Line {
  /**
   * `fence` opens or closes a block of `code`. A `rule` is a line of dashes, including the one below a table's header.
   */
  kind: 'blank' | 'text' | 'item' | 'heading' | 'row' | 'rule' | 'fence' | 'code' | 'comment';
  number: number;
  /** The line as written. Outside code, trailing spaces, no-break spaces and colour codes are cleaned up. */
  raw: string;
  /** The line without its indentation and Markdown marker. Code loses only the indentation of its fence. */
  text: string;
  /** A heading's level, or any other line's indentation in columns. */
  depth: number;
}

export interface Label {
  name: string;
  value: string;
}

const LIST_MARK =
  /^(?:[-*+]\s+|[•·●◦①-⑳]\s*|\d{1,3}[.)]\s+|(?:\d{1,3}|[一二三四五六七八九十]{1,2})[、．）]\s*|[(（]\d{1,3}[)）]\s*|\d{1,3}\.(?=[^\d\s]))/;
const RULE = /^(?:[-*_=]\s?){3,200}$/;

export function linesOf(text: string, report: Report): Line[] {
  const lines: Line[] = [];
  let open: { line: Line; mark: string } | undefined;
  for (const raw of text.split('\n')) {
    const line = lineOf(raw, lines.length + 1);
    if (open?.mark === '<!--') {
      lines.push({ ...line, kind: 'comment' });
      if (raw.includes('-->')) open = undefined;
    } else if (open) {
      const isEnd = line.kind === 'fence' && line.text.startsWith(open.mark) && /^[`~]+$/.test(line.text);
      const margin = Math.min(indentOf(raw), open.line.raw.indexOf(open.mark));
      lines.push(isEnd ? line : { ...line, kind: 'code', raw, text: raw.slice(margin) });
      if (isEnd) open = undefined;
    } else {
      lines.push(line);
      if (line.kind === 'fence') open = { line, mark: /^(`+|~+)/.exec(line.text)?.[0] ?? '' };
      if (line.kind === 'comment' && !raw.includes('-->')) open = { line, mark: '<!--' };
      if (line.kind === 'rule') applyRule(lines);
      if (line.kind === 'text' && raw.includes('|') && continuesTable(lines.at(-2))) line.kind = 'row';
    }
  }
  if (open) {
    const [what, end] = open.mark === '<!--' ? ['comment', '-->'] : ['code block', open.mark.slice(0, 20)];
    report(open.line.number, `This ${what} is never closed, and hides all below it. End it with ${end}.`);
  }
  return lines;
}

export function lineOf(written: string, number: number): Line {
  const raw = withoutColour(written)
    .replace(/[\u00A0\u202F]/g, ' ')
    .trimEnd();
  const lead = /^[\s>]*/.exec(raw)?.[0] ?? '';
  const text = raw.slice(lead.length);
  const depth = lead.replaceAll('\t', '    ').length;
  const line = (kind: Line['kind'], inner = text): Line => ({ kind, number, raw, text: inner, depth });
  if (text === '') return line('blank');
  if (text.startsWith('<!--') && !/-->\s*\S/.test(text)) return line('comment');
  if (/^(`{3,}[^`]*$|~{3})/.test(text)) return line('fence');
  if (RULE.test(text) || (/^[\s|:-]+$/.test(text) && text.includes('|') && text.includes('-'))) return line('rule');
  if (text.startsWith('|')) return line('row');
  const hashes = depth < 4 ? /^(#{1,6})(?:\s|$|(?=\p{Script=Han}|[A-Z]+-))/u.exec(text)?.[1] : undefined;
  if (hashes)
    return {
      ...line(
        'heading',
        text
          .slice(hashes.length)
          .replace(/\s#{2,6}$/, '')
          .trim(),
      ),
      depth: hashes.length,
    };
  const mark = LIST_MARK.exec(text)?.[0];
  return mark ? line('item', text.slice(mark.length).replace(/^\[[ xX~✓✔-]\]\s+/, '')) : line('text');
}

/**
 * Parses `Name: value`, `**Name:** value`, `*Name*：value`, `**Name** value` or `【Name】value`. A parenthesized remark in
 * the name is dropped.
 */
export function labelOf(text: string): Label | undefined {
  const start = text.slice(0, 120);
  const match =
    /^(\*{1,3}|_{1,3}|)([\p{L}][^:：*`\\]{0,60}?)(?:\1\s?[:：]|\s?[:：]\s?\1)/u.exec(start) ??
    /^(\*\*|__)(\p{L}[^:：*`\\]{0,60}?)\1(?=\s|$)/u.exec(start) ??
    /^(【)([^】]{1,20})】[:：]?/.exec(start);
  if (match) return { name: withoutRemark(match[2] ?? ''), value: text.slice(match[0].length).trim() };
  const inner = unwrapped(text);
  return inner === text ? undefined : labelOf(inner);
}

export function withoutRemark(name: string): string {
  return name.replace(/[(（][^()（）]*[)）]/, '').trim();
}

/** Removes the bold markers from a text that is bold from end to end. */
export function unwrapped(text: string): string {
  const mark = ['**', '__'].find((bold) => text.startsWith(bold) && text.indexOf(bold, 2) === text.length - 2);
  return mark && text.length > 4 ? text.slice(2, -2).trim() : text;
}

/** Splits a table row into cells. Unlike on GitHub, a bar inside backticks does not split its cell. */
export function cellsOf(row: string): string[] {
  const cells = [''];
  for (const [piece] of row.matchAll(/`[^`]{1,2000}`|\\\||\||[^`\\|]+|[`\\]/g)) {
    if (piece === '|') cells.push('');
    else cells[cells.length - 1] += piece.replaceAll('\\|', '|');
  }
  return cells.slice(row.startsWith('|') ? 1 : 0, cells.at(-1) === '' ? -1 : undefined).map((cell) => cell.trim());
}

/** Splits a text into its leading code span and the rest. Returns undefined if it does not start with one. */
export function leadingCode(text: string): { code: string; rest: string } | undefined {
  const runs = text.startsWith('`') ? text.matchAll(/`+/g) : [];
  let mark: string | undefined;
  for (const run of runs) {
    if (run[0] === mark)
      return { code: text.slice(mark.length, run.index).trim(), rest: text.slice(run.index + mark.length) };
    mark ??= run[0];
  }
  return undefined;
}

export function codeSpan(code: string): string {
  const mark = '`'.repeat(longestBackticks(code) + 1);
  return mark.length > 1 ? `${mark} ${code} ${mark}` : `\`${code}\``;
}

export function codeBlock(language: string, code: string): string {
  const fence = '`'.repeat(Math.max(3, longestBackticks(code) + 1));
  return `${fence}${language}\n${code}\n${fence}`;
}

function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** Turns the line above a rule into a table's header or a heading, where it looks like one. */
function applyRule(lines: Line[]): void {
  const [rule, above, before] = [lines.at(-1), lines.at(-2), lines.at(-3)];
  if (!rule || above?.kind !== 'text') return;
  const standsAlone = !before || before.kind === 'blank';
  // A sentence does not become a heading, because people also put dashes right below an assertion as a separator.
  const isSentence =
    /[.。`]$/.test(above.text) || /^[a-z ]{1,30}[:：]\s*\S/i.test(above.text) || above.text.length > 120;
  if (rule.text.includes('|')) above.kind = 'row';
  else if (standsAlone && /^=+$/.test(rule.text)) Object.assign(above, { kind: 'heading', depth: 1 });
  else if (standsAlone && /^-+$/.test(rule.text) && !isSentence) Object.assign(above, { kind: 'heading', depth: 2 });
}

function continuesTable(above: Line | undefined): boolean {
  return above?.kind === 'row' || (above?.kind === 'rule' && above.text.includes('|'));
}
