import type { Scope } from '../../../../core/plan';
import {
  cellsOf,
  type Label,
  labelOf,
  type Line,
  lineOf,
  unwrapped,
  withoutRemark,
} from '../../../../lib/read-markdown';
import { isSectionName, type ScopeLabel, scopeLabel, sideOf } from './scope-labels';
import { EXCEPTION, isClearlyPaths } from './scope-paths';

/** A piece of the goal that should list paths, because it follows a scope label. */
export interface ScopeLine {
  side: keyof Scope;
  number: number;
  text: string;
  /** True for an entry of a YAML list, where a space is more likely to be part of a file name. */
  isOneEntry?: boolean;
}

interface Section extends ScopeLabel {
  head: Line;
  entries: ScopeLine[];
}

/** Collects the text beside and below each scope label in a goal. Ambiguous labels count only if a path follows. */
export function scopeLines(lines: Line[]): ScopeLine[] {
  const sections: Section[] = [];
  let open: Section | undefined;
  let previous: Line | undefined;
  let lastInstruction: Section | undefined;
  let header: string[] = [];
  let columns: (Section | undefined)[] = [];
  for (const line of lines.flatMap(clausesOf)) {
    if (line.kind !== 'row') {
      header = line.kind === 'rule' && previous?.kind === 'row' ? namesIn(previous) : [];
      // A table of user permissions also has "Allowed" and "Forbidden" columns, so treat them as ambiguous.
      columns = header.map(sideOf).map((side) => side && { side, isAmbiguous: true, head: line, entries: [] });
      sections.push(...columns.flatMap((column) => column ?? []));
    }
    const label = labelIn(line);
    const opened = label && scopeLabel(label.name);
    const instruction = instructionIn(line, open !== undefined && isInListOf(open, line));
    if (lastInstruction && line.kind !== 'blank' && (line.kind !== 'item' || line.depth <= lastInstruction.head.depth))
      lastInstruction = undefined;
    if (instruction) sections.push((lastInstruction = instruction));
    else if (lastInstruction && line.kind === 'item' && !opened && isClearlyPaths(line.text))
      lastInstruction.entries.push({ side: lastInstruction.side, number: line.number, text: line.text });
    else if (columns.some(Boolean) && line.kind === 'row') addCells(columns, line);
    else if (opened && !(opened.isAmbiguous && open && isListedIn(open, line))) {
      open = { side: opened.side, isAmbiguous: opened.isAmbiguous, head: line, entries: [] };
      sections.push(open);
      if (label.value !== '') open.entries.push({ side: open.side, number: line.number, text: label.value });
    } else if (open && !continues(open, line, label, previous)) open = undefined;
    else if (open && line.kind === 'rule' && previous?.kind === 'row') open.entries.pop();
    else if (open && isEntry(line)) {
      const column = header.findIndex((name) => /^(path|file|folder|director|glob|路径|文件|目录)/i.test(name));
      const text = line.kind === 'row' ? (cellsOf(line.text)[Math.max(column, 0)] ?? '') : line.text.trim();
      open.entries.push({ side: open.side, number: line.number, text });
    }
    previous = line;
  }
  return sections
    .filter(({ isAmbiguous, entries }) => !isAmbiguous || entries.some(({ text }) => isClearlyPaths(text)))
    .flatMap(({ entries }) => entries);
}

function namesIn(row: Line): string[] {
  return cellsOf(row.text).slice(0, 50).map(unwrapped);
}

function addCells(columns: (Section | undefined)[], { text, number }: Line): void {
  const cells = cellsOf(text);
  for (const [at, column] of columns.entries())
    column?.entries.push({ side: column.side, number, text: cells[at] ?? '' });
}

/**
 * Parses a bullet that is an instruction followed only by paths, such as "- Do not touch legacy/". In Chinese such an
 * instruction reads like a label, so it is parsed here only inside another label's list, where a new label would take
 * over the later entries.
 */
function instructionIn(line: Line, isInList: boolean): Section | undefined {
  const [, instruction = '', text = ''] =
    /^([a-z'’ ]{5,30}) ([^ ]{0,200}[`/.*].*)$/i.exec(line.text) ??
    (isInList ? /^(\p{sc=Han}{3,12})\s?([\w`.*].*)$/u.exec(line.text) : null) ??
    [];
  const side = line.kind === 'item' && isClearlyPaths(text) ? sideOf(instruction) : undefined;
  // "You may edit docs/" does not forbid other paths, so an instruction that allows paths must say "only".
  if (!side || (side === 'allow' && !/only/i.test(instruction))) return undefined;
  return { side, isAmbiguous: false, head: line, entries: [{ side, number: line.number, text }] };
}

function isInListOf({ head }: Section, line: Line): boolean {
  return head.kind !== 'item' || line.depth > head.depth || isNumbered(head) !== isNumbered(line);
}

/** True for a line such as "- frozen" below an unambiguous label: it is an entry in that list, not a new label. */
function isListedIn({ isAmbiguous, entries }: Section, { kind, text }: Line): boolean {
  return !isAmbiguous && !labelOf(text) && (kind === 'item' || (kind === 'text' && entries.length === 0));
}

/** Splits a goal typed on one line into clauses, at each full stop, semicolon or comma that a label follows. */
function clausesOf(line: Line): Line[] {
  if (line.kind !== 'text' && line.kind !== 'item') return [line];
  const clauses = line.text.split(/(?:[.;,] |[。；，] ?)(?=\*{0,2}\p{L}[\p{L}'’_ -]{1,30}\*{0,2}[:：])/u);
  const names = clauses.map((clause) => labelOf(clause)?.name ?? '');
  if (clauses.length === 1 || !names.some(sideOf)) return [line];
  const joined: string[] = [];
  for (const [index, clause] of clauses.entries()) {
    const name = names[index] ?? '';
    if (index === 0 || sideOf(name) || isSectionName(name)) joined.push(clause);
    else joined[joined.length - 1] += `, ${clause}`;
  }
  return joined.map((text) => ({ ...line, text }));
}

function labelIn(line: Line): Label | undefined {
  if (line.kind === 'row') {
    const [name = '', value = ''] = cellsOf(line.text);
    return { name: unwrapped(name).slice(0, 60), value };
  }
  if (line.kind !== 'heading' && line.kind !== 'text' && line.kind !== 'item') return undefined;
  // A heading or a bold line may carry a number or an emoji.
  const text = lineOf(unwrapped(line.text), 0).text.replace(/^[\p{So}\uFE0F\s]+/u, '');
  const [, name = '', value = ''] =
    /^([\w ]{4,30}?) ?(?: [-–—] |=)(.*)$/.exec(text) ?? /^(\p{sc=Han}{3,12})(?:\s|(?=[\w`.]))(.*)$/u.exec(text) ?? [];
  if (sideOf(name) && isClearlyPaths(value)) return { name, value };
  return (
    labelOf(text) ?? (text.length < 60 && !/[.。]$/.test(text) ? { name: withoutRemark(text), value: '' } : undefined)
  );
}

/** True if `line` still belongs to the open scope section. */
function continues({ head, entries }: Section, line: Line, label: Label | undefined, previous?: Line): boolean {
  if (line.kind === 'heading')
    return head.kind === 'heading' && line.depth > head.depth && !isSectionName(label?.name ?? '');
  if (line.kind === 'blank' || line.kind === 'comment') return true;
  if (line.kind === 'rule') return previous?.kind === 'row';
  // In a label's own list, "- context" is a folder and not the next section.
  if (label && isSectionName(label.name) && line.kind !== 'item') return false;
  if (head.kind === 'heading' || line.kind === 'code' || previous?.kind === 'code') return true;
  if (head.kind === 'row') return false;
  if (line.depth > head.depth || isClearlyPaths(line.text)) return true;
  if (line.kind === 'item') {
    const isSibling = head.kind === 'item' && isNumbered(head) === isNumbered(line);
    const isNewList = previous?.kind === 'blank' && entries.at(-1)?.number === head.number;
    return isSibling ? entries.length === 0 && !labelOf(line.text) : !isNewList;
  }
  if (line.kind === 'row' || line.kind === 'fence') return entries.length === 0 || previous?.kind !== 'blank';
  const isAdjacent = previous?.kind === 'text' && (previous.number !== head.number || /[,，、]$/.test(previous.text));
  return !labelOf(line.text) && (entries.length === 0 || isAdjacent);
}

function isEntry({ kind, text }: Line): boolean {
  if (kind === 'code') return !/^\s*(#|$)/.test(text);
  if (kind === 'heading') return EXCEPTION.test(text) || isClearlyPaths(text);
  // A line such as "Only these may change:" introduces the paths and is not an entry.
  const isIntroduction = /[:：]\**$/.test(text.slice(-4)) && !/[/`]/.test(text) && !EXCEPTION.test(text);
  return (kind === 'text' || kind === 'item' || kind === 'row') && !isIntroduction;
}

function isNumbered({ raw }: Line): boolean {
  return !/^[\s>]*[-*+•·●◦]/.test(raw);
}
