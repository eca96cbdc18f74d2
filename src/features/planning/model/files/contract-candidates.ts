import { cellsOf, type Line, unwrapped } from '../../../../lib/read-markdown';
import { MAX_NAME_LENGTH } from '../../../../lib/source-file';
import { fieldIn, type FieldName, fieldNamed } from './assertion-fields';
import { type ParsedId, parseId, RANK, rankOf } from './assertion-id';

/** A line that might start an assertion. */
export interface Candidate {
  /** The index of `line` in the contract's lines. */
  at: number;
  line: Line;
  form: 'heading' | 'paragraph' | 'item' | 'row';
  /** A key shared by candidates with the same formatting: the form, plus the heading level or the table's columns. */
  shape: string;
  id?: string;
  rank: number;
  title: string;
  /** True if the candidate has fields such as `Check:` or `Evidence:`. */
  hasFields: boolean;
  /** True if an `ID:` label gives the id, which makes the candidate certain to be an assertion. */
  isDeclared: boolean;
  /** The heading of the enclosing section. */
  parent?: Candidate;
  table?: Table;
}

interface Table {
  columns: { label: string; name?: FieldName }[];
  shape: string;
  hasFields: boolean;
  /** True if the rows are assertions even when they have no ids. */
  listsAssertions: boolean;
}

const MAX_COLUMNS = 50;

/** Finds every heading, paragraph, list item and table row that might start an assertion. */
export function candidatesIn(lines: Line[]): Candidate[] {
  const candidates: Candidate[] = [];
  let heading: Candidate | undefined;
  let paragraph: Candidate | undefined;
  let item: Candidate | undefined;
  let table = tableOf('');
  const frontMatter = frontMatterLength(lines);
  for (const [at, line] of lines.entries()) {
    if (line.kind === 'row' && lines[at + 1]?.kind === 'rule' && lines[at + 1]?.text.includes('|')) {
      table = tableOf(line.text);
      continue;
    }
    const field = fieldIn(line);
    if (field) {
      const owner = item && (item.id !== undefined || line.depth > item.line.depth) ? item : (paragraph ?? heading);
      if (owner && field.name === 'id' && line.kind !== 'heading') declare(owner, field.value);
      else if (owner) owner.hasFields = true;
      continue;
    }
    const candidate = line.kind === 'row' ? rowCandidate(at, line, table) : proseCandidate(at, line);
    if (!candidate || (at < frontMatter && candidate.id === undefined)) continue;
    if (candidate.form === 'heading') {
      while (heading && heading.line.depth >= line.depth) heading = heading.parent;
      candidate.parent = heading;
      [heading, paragraph, item] = [candidate, undefined, undefined];
    } else {
      candidate.parent = heading;
      const isNested = item && line.depth > item.line.depth;
      // Bold lines and bullets nested in a list item are candidates only if they have an id.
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

/** Returns how many lines the YAML front matter takes. YAML lists and comments look like bullets and headings. */
function frontMatterLength(lines: Line[]): number {
  if (lines[0]?.raw !== '---' || !/^[a-z][\w-]*:/.test(lines[1]?.raw ?? '')) return 0;
  return lines.findIndex(({ raw }, at) => at > 0 && raw === '---');
}

export function proseCandidate(at: number, line: Line): Candidate | undefined {
  const { kind, text, depth } = line;
  if (kind !== 'heading' && kind !== 'text' && kind !== 'item') return undefined;
  if (/^(\*\*)?~~/.test(text)) return undefined;
  const form = kind === 'text' ? 'paragraph' : kind;
  const candidate = (id: string | undefined, rank: number, title: string): Candidate => {
    const shape = form === 'heading' ? `heading ${depth}` : form;
    return { at, line, form, shape, id, rank, title, hasFields: false, isDeclared: false };
  };
  const named = parseId(form === 'heading' ? text.replace(/^\d{1,3}[.)]\s+/, '') : text);
  if (named && (form === 'heading' || named.hasSeparator || isListed(named, line))) {
    return candidate(named.id, named.rank, named.title);
  }
  // "- VAL-A-1 totals are right" may be only a remark about VAL-A-1, so it ranks below ids that have a separator.
  if (named?.rank === RANK.full && /^`?\w/.test(text) && text.indexOf(named.id) < 2) {
    if (form === 'item' || /^[A-Z]/.test(named.title)) return candidate(named.id, RANK.dashed, named.title);
  }
  const isBoldTitle = unwrapped(text) !== text && !/[:：]$/.test(unwrapped(text));
  return form !== 'paragraph' || isBoldTitle ? candidate(undefined, RANK.none, unwrapped(text)) : undefined;
}

/**
 * Tells a numbered entry ("3.1.1 Totals are in cents") from a sentence that starts with a number ("1.50 is the price").
 */
function isListed({ id, title }: ParsedId, { kind, text }: Line): boolean {
  if (!text.startsWith(id)) return false;
  const signs = [kind === 'item', id.split('.').length > 2, /^[A-Z\p{Script=Han}]/u.test(title)];
  return signs.filter(Boolean).length >= 2;
}

function tableOf(header: string): Table {
  const labels = cellsOf(header).map((cell) => unwrapped(cell).slice(0, 60));
  const columns = labels.map((label) => ({ label, name: fieldNamed(label) }));
  const isToolColumn = (name?: FieldName): boolean => name === 'surface' || name === 'tool' || name === 'evidence';
  // A two-column table that describes the tools or surfaces themselves is a legend, not a list of assertions.
  const isLegend =
    isToolColumn(columns[0]?.name) && columns.length === 2 && columns.every(({ name }) => !name || isToolColumn(name));
  const hasFields = !isLegend && columns.some(({ name }) => name === 'check' || name === 'evidence' || name === 'tool');
  const listsAssertions =
    hasFields || labels.some((label) => /^(assertion|behaviou?r|criteri|claim|断言)/i.test(label));
  return {
    columns: columns.slice(0, MAX_COLUMNS),
    shape: `row ${labels.join('|').slice(0, 200)}`,
    hasFields,
    listsAssertions,
  };
}

function rowCandidate(at: number, line: Line, table: Table): Candidate | undefined {
  const cells = cellsOf(line.text);
  const idColumn = table.columns.findIndex(({ name }) => name === 'id');
  const isCounted = idColumn < 0 && /^\d+$/.test(cells[0] ?? '') && parseId(withoutMarks(cells[1]));
  const cell = withoutMarks(cells[isCounted ? 1 : Math.max(idColumn, 0)]);
  const named = parseId(cell);
  const row = (id: string | undefined, rank: number = RANK.none, title = ''): Candidate => {
    const { shape, hasFields } = table;
    return { at, line, form: 'row', shape, id, rank, title, hasFields, isDeclared: false, table };
  };
  if (named?.hasSeparator) return row(named.id, named.rank, named.title);
  if (idColumn >= 0 && /^\w[\w.-]*$/.test(cell) && !/^total$|\.\./i.test(cell)) return row(cell);
  const fullId = cells
    .filter((_, index) => table.listsAssertions || /^(ref|key|code|no\.?|#)$/i.test(table.columns[index]?.label ?? ''))
    .map(withoutMarks)
    .find((each) => parseId(each)?.id === each && rankOf(each) === RANK.full);
  if (fullId) return row(fullId, RANK.full);
  return table.listsAssertions && cells.some(Boolean) ? row(undefined) : undefined;
}

function withoutMarks(cell = ''): string {
  return cell
    .slice(0, MAX_NAME_LENGTH)
    .replace(/^\[([^\]]*)\]\(.*\)$/, '$1')
    .replace(/[*`]/g, '');
}

/** Applies an `ID:` label to the candidate that it belongs to. */
function declare(owner: Candidate, value: string): void {
  const id = value.replace(/^([*`]{1,2})(.{1,200})\1$/, '$2');
  const prefix = [`[${id}]`, `${id}:`].find((start) => owner.line.text.startsWith(start));
  // If the assertion already has an id, a line such as "ID: a UUID" is part of its description.
  const isProse = !prefix && owner.id !== undefined && owner.id !== id && rankOf(id) <= owner.rank;
  if (id === '' || id.length > MAX_NAME_LENGTH || owner.isDeclared || isProse) return;
  const title = prefix ? owner.line.text.slice(prefix.length).trim() : owner.title;
  Object.assign(owner, { id, title, rank: rankOf(id), isDeclared: true, hasFields: true });
}
