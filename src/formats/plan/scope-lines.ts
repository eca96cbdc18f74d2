import type { Scope } from '../../domain/plan';
import { cellsOf, labelOf, lineOf, unwrapped, withoutRemark, type Label, type Line } from '../markdown';
import { plainName } from '../source-file';
import { EXCEPTION, isPlainlyPaths } from './scope-paths';

/** Text that a label declares to be paths. */
export interface ScopeLine {
  side: keyof Scope;
  number: number;
  text: string;
  /** An entry of a YAML list, where a space is more likely part of a name. */
  isOneEntry?: boolean;
}

interface Section {
  side: keyof Scope;
  /** Its label, such as "Out of scope", heads prose as often as paths. */
  isLoose: boolean;
  head: Line;
  entries: ScopeLine[];
}

const PLACES =
  '(these|thefollowing)?(changes?|edits|modifications|paths?|files?|folders?|director(y|ies)|dirs|areas|scope|list|globs|and|or|/){0,3}';
const CHANGE = '(change|modify|edit|touch)';
const CHINESE = '(修改|改动|更改|变更|编辑|改|动)的?(范围|文件|目录|路径|[和或与/]){0,3}';

const LABELS: { side: keyof Scope; isLoose: boolean; name: RegExp }[] = [
  {
    side: 'allow',
    isLoose: false,
    name: new RegExp(
      `^(allow(ed)?|permitted|editable|writable|(files|paths)?(you)?(allowedto|may|can|only|mayonly)${CHANGE})(only)?${PLACES}$`,
    ),
  },
  {
    side: 'forbid',
    isLoose: false,
    name: new RegExp(
      `^(disallow(ed)?|forbid(den)?|notallowed|prohibited|deny|offlimits|protected(?=.)|(files|paths)?(you)?(donot|don['’]?t|mustnot|maynot|cannot|never|notto|notallowedto|forbiddento)${CHANGE})${PLACES}$`,
    ),
  },
  { side: 'allow', isLoose: false, name: new RegExp(`^[只仅]?(允许|可以?|能)${CHINESE}$`) },
  { side: 'forbid', isLoose: false, name: new RegExp(`^(禁止|严禁|不允许|不可以?|不[得要能准许]|请勿)${CHINESE}$`) },
  { side: 'allow', isLoose: true, name: /^((files|paths)?(in)?scope|允许|(修改|改动)?范围)$/ },
  { side: 'forbid', isLoose: true, name: /^((files|paths)?outofscope|protected|readonly|excluded?|禁止|范围外)$/ },
];

const SECTION_NAME =
  /^((non)?goals?|objectives?|overview|summary|background|context|description|notes?|constraints|requirements|must(haves?)?|(done|acceptance|success|completion)(criteria|when)?|definitionofdone|verification|目标|背景|概述|说明|备注|约束|要求|必须满足|(最终)?(完成|验收)标准)$/;

/** The lines of a goal that stand beside or below a scope label. */
export function scopeLines(lines: Line[]): ScopeLine[] {
  const sections: Section[] = [];
  let open: Section | undefined;
  let previous: Line | undefined;
  for (const line of lines.flatMap(clausesOf)) {
    const label = labelIn(line);
    const opened = label && LABELS.find(({ name }) => name.test(plainName(label.name)));
    if (opened) {
      open = { side: opened.side, isLoose: opened.isLoose, head: line, entries: [] };
      sections.push(open);
      if (label.value !== '') open.entries.push({ side: open.side, number: line.number, text: label.value });
    } else if (open && !continues(open, line, label, previous)) open = undefined;
    else if (open && line.kind === 'rule' && previous?.kind === 'row') open.entries.pop();
    else if (open && isEntry(line)) {
      const text = line.kind === 'row' ? (cellsOf(line.text)[0] ?? '') : line.text.trim();
      open.entries.push({ side: open.side, number: line.number, text });
    }
    previous = line;
  }
  return sections
    .filter(({ isLoose, entries }) => !isLoose || entries.some(({ text }) => isPlainlyPaths(text)))
    .flatMap(({ entries }) => entries);
}

/** The side of the scope that a label or a front matter key names beyond doubt. */
export function sideOf(label: string): keyof Scope | undefined {
  return LABELS.find(({ isLoose, name }) => !isLoose && name.test(plainName(label)))?.side;
}

/** Whether this is the name of another usual part of a goal. */
export function isSectionName(label: string): boolean {
  return SECTION_NAME.test(plainName(label));
}

/** A goal typed on one line has its labels after full stops and semicolons. */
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
  return (
    labelOf(text) ?? (text.length < 60 && !/[.。]$/.test(text) ? { name: withoutRemark(text), value: '' } : undefined)
  );
}

function continues({ head, entries }: Section, line: Line, label: Label | undefined, previous?: Line): boolean {
  if (line.kind === 'heading')
    return head.kind === 'heading' && line.depth > head.depth && !isSectionName(label?.name ?? '');
  if (line.kind === 'blank' || line.kind === 'comment') return true;
  if (line.kind === 'rule') return previous?.kind === 'row';
  // In a label's own list, "- context" is a folder and not the next section.
  if (label && isSectionName(label.name) && line.kind !== 'item') return false;
  if (head.kind === 'heading' || line.kind === 'code' || previous?.kind === 'code') return true;
  if (head.kind === 'row') return false;
  if (line.depth > head.depth || isPlainlyPaths(line.text)) return true;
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
  if (kind === 'heading') return EXCEPTION.test(text) || isPlainlyPaths(text);
  // "Only these may change:" introduces the paths.
  const isIntroduction = /[:：]\**$/.test(text.slice(-4)) && !/[/`]/.test(text) && !EXCEPTION.test(text);
  return (kind === 'text' || kind === 'item' || kind === 'row') && !isIntroduction;
}

function isNumbered({ raw }: Line): boolean {
  return !/^[\s>]*[-*+•·●◦]/.test(raw);
}
