import { cellsOf, labelOf, unwrapped, type Line } from '../markdown';
import { fieldIn, fieldNamed } from './assertion-fields';
import { namedIn, RANK, rankOf } from './assertion-id';

/** A line that might start an assertion. */
export interface Candidate {
  /** Its place among the contract's lines. */
  at: number;
  line: Line;
  form: 'heading' | 'paragraph' | 'item' | 'row';
  /** The same for candidates that are written alike: the form with its level, or with its table's columns. */
  shape: string;
  id?: string;
  rank: number;
  title: string;
  /** Labels such as `Check:` or `Evidence:` belong to it. */
  hasFields: boolean;
  /** An `ID:` label names it, which leaves no doubt that it is an assertion. */
  isDeclared: boolean;
  /** The nearest heading above it that it stands below. */
  parent?: Candidate;
  columns?: string[];
}

export function candidatesIn(lines: Line[]): Candidate[] {
  const candidates: Candidate[] = [];
  let heading: Candidate | undefined;
  let paragraph: Candidate | undefined;
  let item: Candidate | undefined;
  let columns: string[] = [];
  for (const [at, line] of lines.entries()) {
    if (line.kind === 'row' && lines[at + 1]?.kind === 'rule' && lines[at + 1]?.text.includes('|')) {
      columns = cellsOf(line.text).slice(0, 50);
      continue;
    }
    const field = fieldIn(line);
    if (field) {
      const owner = item && (item.id !== undefined || line.depth > item.line.depth) ? item : (paragraph ?? heading);
      if (owner && field.name === 'id' && line.kind !== 'heading') declare(owner, field.value);
      else if (owner) owner.hasFields = true;
      continue;
    }
    const candidate = line.kind === 'row' ? rowCandidate(at, line, columns) : proseCandidate(at, line);
    if (!candidate) continue;
    if (candidate.form === 'heading') {
      while (heading && heading.line.depth >= line.depth) heading = heading.parent;
      candidate.parent = heading;
      [heading, paragraph, item] = [candidate, undefined, undefined];
    } else {
      candidate.parent = heading;
      const isNested = item && line.depth > item.line.depth;
      // The bold lines and bullets in an assertion's own text start nothing unless they have an id.
      if (candidate.id === undefined && isNested) continue;
      if (candidate.form === 'item') item = candidate;
      if (candidate.form === 'paragraph') item = undefined;
      if (candidate.form === 'paragraph' && (candidate.id !== undefined || paragraph?.id === undefined))
        paragraph = candidate;
    }
    candidates.push(candidate);
  }
  return candidates;
}

export function proseCandidate(at: number, line: Line): Candidate | undefined {
  if (line.kind !== 'heading' && line.kind !== 'text' && line.kind !== 'item') return undefined;
  const form = line.kind === 'text' ? 'paragraph' : line.kind;
  const base = {
    at,
    line,
    form,
    shape: form === 'heading' ? `heading ${line.depth}` : form,
    hasFields: false,
    isDeclared: false,
  } as const;
  const numbered = form === 'heading' ? line.text.replace(/^\d{1,3}[.)]\s+/, '') : line.text;
  const named = namedIn(numbered);
  const isBold = unwrapped(line.text) !== line.text;
  // "1.50 is the price" is a sentence, but a list may number its items "3.1.1 Totals are in cents".
  const isListed =
    named &&
    (form === 'item' || named.id.split('.').length > 2) &&
    /^[A-Z\p{Script=Han}]/u.test(named.title) &&
    line.text.startsWith(named.id);
  if (named && (form === 'heading' || named.isSetOff || isListed))
    return { ...base, id: named.id, rank: named.rank, title: named.title };
  if (form === 'paragraph' && (!isBold || (labelOf(line.text)?.value === '' && /[:：]\**$/.test(line.text.slice(-4)))))
    return undefined;
  return { ...base, rank: RANK.none, title: unwrapped(line.text) };
}

function rowCandidate(at: number, line: Line, columns: string[]): Candidate | undefined {
  const cells = cellsOf(line.text);
  const idColumn = columns.findIndex((name) => fieldNamed(name) === 'id');
  const bare = (cell = ''): string =>
    cell
      .slice(0, 200)
      .replace(/^\[([^\]]*)\]\(.*\)$/, '$1')
      .replace(/[*`]/g, '');
  const cell = bare(
    cells[idColumn < 0 && /^\d+$/.test(cells[0] ?? '') && namedIn(bare(cells[1])) ? 1 : Math.max(idColumn, 0)],
  );
  const named = namedIn(cell);
  const names = columns.map(fieldNamed);
  const hasFields = names.some((name) => name === 'check' || name === 'evidence' || name === 'tool');
  const base = {
    at,
    line,
    form: 'row',
    shape: `row ${columns.join('|').slice(0, 200)}`,
    columns,
    hasFields,
    isDeclared: false,
  } as const;
  if (named?.isSetOff) return { ...base, id: named.id, rank: named.rank, title: named.title };
  if (idColumn >= 0 && /^[\w.-]+$/.test(cell) && !/^total$|\.\./i.test(cell))
    return { ...base, id: cell, rank: RANK.none, title: '' };
  const isAssertion = hasFields || columns.some((name) => /^\W*(assertion|behaviou?r|criteri|claim|断言)/i.test(name));
  return isAssertion && cells.some(Boolean) ? { ...base, rank: RANK.none, title: '' } : undefined;
}

function declare(owner: Candidate, value: string): void {
  const id = value.replace(/^([*`]{1,2})(.{1,200})\1$/, '$2');
  // In an assertion that has its id, "ID: a UUID" is part of the description.
  if (
    id === '' ||
    id.length > 200 ||
    owner.isDeclared ||
    (owner.id !== undefined && owner.id !== id && rankOf(id) <= owner.rank)
  )
    return;
  const title = owner.line.text.startsWith(`${id}:`) ? owner.line.text.slice(id.length + 1).trim() : owner.title;
  Object.assign(owner, { id, title, rank: rankOf(id), isDeclared: true, hasFields: true });
}
