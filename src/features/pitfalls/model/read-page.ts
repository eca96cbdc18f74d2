import { AGENT_FOLDER } from '../../../core/agent-folder';
import { cellsOf, labelOf, leadingCode, type Line, linesOf, unwrapped } from '../../../lib/read-markdown';
import { oneLine } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { type Entry, entryOf, wordingOf } from '../schema/pitfall';
import type { PageEntry } from './filing';

const MAX_ENTRIES = 2000;

type Field = Exclude<keyof Entry, 'title'> | 'seen' | 'promoted';

const LABELS: [Field, RegExp][] = [
  ['symptom', /^(symptoms?|problem|现象|症状|问题)$/i],
  ['cause', /^((root[ _-]?)?cause|根因|根本原因|原因)$/i],
  ['attempts', /^((wrong|failed)[ _-]?attempts?|attempts?|tried|错误的?尝试|失败的?尝试)$/i],
  ['fix', /^(fix|solution|(修复|解决)(方法|方案|办法)?)$/i],
  ['caution', /^(cautions?|注意(事项)?)$/i],
  ['paths', /^(paths?|files?|路径|文件)$/i],
  ['command', /^(command|命令)$/i],
  ['seen', /^(seen|count|次数)$/i],
  ['promoted', /^promoted$/i],
];
const ID_AT_END = /\s?[(（]PF(\d{1,6})(?:, seen (\d{1,6}) times)?[)）]$/i;
const ID_AT_START = /^PF(\d{1,6})(?:\s?[:：.–—-]\s?|\s|$)/i;
const CONFLICT_MARK = /^(?:<{7}|={7}|>{7}|\|{7})(?: .*)?$/gm;

/**
 * An entry with its position in the file: its first and last line numbers, and the line where an id can be appended.
 */
export interface PlacedEntry extends PageEntry {
  from: number;
  to: number;
  idLine: number;
}

interface Block {
  heading?: Line;
  lines: Line[];
  fields: Map<Field, string>;
  /** The field that a continuation line is added to, and the line that started that field. */
  open: { field: Field; line: Line };
  isLabelled: boolean;
  mark?: RegExpExecArray;
}

/**
 * Parses PITFALLS.md. Labelled parts, with or without a heading, form one entry. Any other bullet, paragraph or table
 * row is a plain note.
 */
export function readPage(text: string): PlacedEntry[] {
  const lines = linesOf(text.replace(CONFLICT_MARK, '<!-- -->'), (number, message) => {
    throw new UserError(`${AGENT_FOLDER.pitfalls}:${number}: ${message}`);
  });
  const blocks: Block[] = [];
  let block: Block | undefined;
  let heading: Line | undefined;
  for (const [index, line] of lines.entries()) {
    if (line.kind === 'blank' || (line.kind === 'rule' && heading?.number === index)) continue;
    const mark = line.kind === 'code' ? null : ID_AT_END.exec(line.text);
    const written = line.text.slice(0, mark?.index);
    const label = labelIn(line, written);
    const isHead = line.kind === 'row' && lines[index + 1]?.kind === 'rule';
    if (!label && (isHead || ['heading', 'rule', 'comment'].includes(line.kind))) {
      block = undefined;
      heading = line.kind === 'heading' && line.depth > 1 ? line : undefined;
      continue;
    }
    const goesOn = label
      ? block?.isLabelled && !block.mark && !block.fields.has(label.field)
      : block && continues(block, line, lines[index - 1]);
    if (!block || !goesOn) {
      const isLabelled = label !== undefined;
      block = { heading: label && heading, lines: [], fields: new Map(), open: { field: 'caution', line }, isLabelled };
      blocks.push(block);
    }
    heading = undefined;
    if (label) block.open = { field: label.field, line };
    block.mark = mark ?? block.mark;
    block.lines.push(line);
    const { field } = block.open;
    const value = label?.value ?? (line.kind === 'row' ? cellsOf(written).join(', ') : written);
    if (line.kind !== 'fence') block.fields.set(field, `${block.fields.get(field) ?? ''}\n${value}`);
  }
  if (blocks.length > MAX_ENTRIES)
    throw new UserError(`${AGENT_FOLDER.pitfalls} has over ${MAX_ENTRIES} entries. Move the old ones to another file.`);
  return blocks.map(placed).filter(({ entry }) => /[\p{L}\p{N}]/u.test(wordingOf(entry)));
}

function labelIn({ kind }: Line, written: string): { field: Field; value: string } | undefined {
  if (!['text', 'item', 'heading'].includes(kind)) return undefined;
  const label = labelOf(written) ?? (kind === 'heading' ? { name: written, value: '' } : undefined);
  const field = LABELS.find(([, names]) => names.test(oneLine(label?.name ?? '')))?.[0];
  return label && field && { field, value: label.value };
}

function continues({ open, fields }: Block, line: Line, above: Line | undefined): boolean {
  if (line.kind === 'code' || line.kind === 'fence' || open.line.kind === 'heading') return true;
  const isListed = open.line.kind === 'text' && /^\s*$|[:：]$/.test(fields.get(open.field) ?? '');
  const isWrapped = line.kind === 'text' && above?.kind !== 'blank' && !ID_AT_END.test(above?.text ?? '');
  return line.depth > open.line.depth || isListed || isWrapped;
}

function placed({ heading, lines, fields, mark }: Block): PlacedEntry {
  const prose = (field: Field): string => unescaped(fields.get(field) ?? '');
  const title = unwrapped(heading?.text ?? '');
  const number = (ID_AT_START.exec(title) ?? ID_AT_END.exec(title) ?? mark)?.[1];
  const command = (fields.get('command') ?? '').trim();
  const [first, last] = [heading ?? lines[0], lines.at(-1)];
  return {
    id: number && `PF${Number(number)}`,
    entry: entryOf({
      title: unescaped(title.replace(ID_AT_START.test(title) ? ID_AT_START : ID_AT_END, '')),
      symptom: prose('symptom'),
      cause: prose('cause'),
      attempts: prose('attempts'),
      fix: prose('fix'),
      caution: prose('caution'),
      paths: listIn(fields.get('paths')),
      command: (leadingCode(command)?.rest === '' ? leadingCode(command)?.code : command)?.replaceAll(' ↵ ', '\n'),
    }),
    count: Math.max(1, Number(/\d{1,6}/.exec(fields.get('seen') ?? '')?.[0] ?? mark?.[2] ?? 1)),
    promoted: listIn(fields.get('promoted')),
    from: first?.number ?? 0,
    to: last?.number ?? 0,
    idLine: (heading ?? lines.findLast(({ kind }) => kind !== 'code' && kind !== 'fence'))?.number ?? 0,
  };
}

function unescaped(text: string): string {
  return oneLine(text).replace(
    /(`[^`]+`)|\\([\\`*<[\]~_&#>+=.)-])/g,
    (_, code?: string, mark?: string) => code ?? `${mark}`,
  );
}

function listIn(text = ''): string[] {
  const items = text.matchAll(/(`+)(.+?)\1|((?:\{[^{}\s]*\}|[^\s,，、;；`])+)/g);
  return [...items].map(([, , code, bare]) => (code ?? bare ?? '').trim()).filter(Boolean);
}
