import type { Line } from '../../../../lib/read-markdown';
import { countsOf } from '../../../../lib/tally';
import { familyOf, RANK } from './assertion-id';
import { type Candidate, candidatesIn } from './contract-candidates';

/** The line that starts an assertion, with the assertion's final id. */
export type Head = Candidate & { id: string };

const SUMMARY =
  /\b(summary|index|contents|coverage|ledger|matrix|traceability|checklist|status|results|sign-?off|changelog)\b|汇总|总览|目录/i;
const HISTORY = /^[\d. ]*(change ?log|(revision |change )?history|(removed|retired)( assertions)?|变更记录)$/i;
const FRONT_OR_BACK =
  /^[\d. ]*(overview|introduction|purpose|background|context|scope|out of scope|non-goals|notes?|summary|setup|prerequisites|conventions|glossary|legend|references|sign-?off|概述|背景|说明|备注)$/i;
const FORMS: Candidate['form'][] = ['heading', 'paragraph', 'item', 'row'];

/** Picks the lines that start assertions, leaving out section headings, summaries and mere mentions of an id. */
export function headsIn(lines: Line[]): Head[] {
  const candidates = candidatesIn(lines);
  const named = withIds(without(candidates, areasOf(candidates, lines)));
  // If only lines without an id have fields, headings such as "M1: Checkout" and "1.1 Cart" are sections.
  const areSections =
    named.every(({ hasFields, rank, form }) => form === 'heading' && !hasFields && rank < RANK.dashed) &&
    candidates.some(({ hasFields, id, form }) => hasFields && id === undefined && form !== 'row');
  return numbered(named.length === 0 || areSections ? withoutIds(candidates, lines) : named);
}

/**
 * Finds headings such as "## VAL-UI: Screens", which name an area of numbered assertions and assert nothing. A heading
 * formatted like those assertions counts as an assertion itself, unless their ids begin with its id.
 */
function areasOf(candidates: Candidate[], lines: Line[]): Set<Candidate> {
  const counted = candidates.filter(({ id = '', rank }) => rank >= RANK.dashed && /\d/.test(id));
  const shapes = new Set(counted.map(({ shape }) => shape));
  const stems = new Set(counted.map(({ id = '' }) => stemOf(id)));
  const starts = new Set(counted.map(({ line }) => line));
  const aboveHeadings = ancestorsOf(counted.filter(({ form }) => form === 'heading'));
  const isEmpty = ({ at }: Candidate): boolean => {
    const next = lines.slice(at + 1, at + 20).find(({ kind }) => !['blank', 'rule', 'comment'].includes(kind));
    return !next || next.kind === 'heading' || starts.has(next);
  };
  const isArea = (one: Candidate): boolean => {
    const { form, hasFields, rank, shape, id = '' } = one;
    if (form !== 'heading' || hasFields || rank !== RANK.full || /\d/.test(id) || counted.length === 0) return false;
    return aboveHeadings.has(one) || (isEmpty(one) && (stems.has(id) || !shapes.has(shape)));
  };
  return new Set(candidates.filter(isArea));
}

function stemOf(id: string): string {
  return id.replace(/[-_.][^-_.]*$/, '');
}

/** Selects the candidates with the highest-ranked ids in the file, and any others that are formatted like them. */
function withIds(candidates: Candidate[]): Candidate[] {
  const named = candidates.filter(
    (one) => (one.rank > RANK.none || one.isDeclared) && !isDetail(one) && !isChangeLogEntry(one),
  );
  const families = countsOf(named.map(({ id = '' }) => familyOf(id)));
  const isAll =
    candidates.every((one) => one.form === 'heading' || one.id !== undefined) &&
    !candidates.some((one) => one.hasFields && one.id === undefined);
  // A single "S3: ..." among bullets without ids is an ordinary word, not an id.
  const likely = named.filter(
    (one) =>
      one.form === 'heading' ||
      one.hasFields ||
      one.rank === RANK.full ||
      (families.get(familyOf(one.id ?? '')) ?? 0) > 1 ||
      isAll,
  );
  const groups = groupsOf(likely);
  const leaves = without(likely, groups);
  const best = leaves.reduce((rank, one) => Math.max(rank, one.rank), 0);
  const certain = new Set(leaves.filter((one) => one.rank === best || one.isDeclared));
  const shapes = new Set([...certain].map(({ shape }) => shape));
  const parents = new Set([...certain].map(({ parent }) => parent));
  const around = ancestorsOf([...certain]);
  const isAlike = (one: Candidate): boolean =>
    shapes.has(one.shape) &&
    !around.has(one) &&
    !groups.has(one) &&
    (one.form === 'heading'
      ? one.hasFields || one.rank > RANK.weak
      : parents.has(one.parent) && (one.hasFields || one.rank > RANK.lettered));
  return withoutMentions(candidates.filter((one) => certain.has(one) || (isAlike(one) && !isChangeLogEntry(one))));
}

/** True for an entry in the contract's change log, which may name an assertion that has been removed. */
function isChangeLogEntry({ form, hasFields, parent, title }: Candidate): boolean {
  const tellsOfChange = /^(removed|deleted|dropped|retired|merged|replaced|superseded|renamed|删除|移除)/i.test(title);
  return form !== 'heading' && !hasFields && tellsOfChange && HISTORY.test(parent?.title.slice(0, 40) ?? '');
}

/** True for id-like text, such as "ERR-42: ...", in the body of a heading that is itself an assertion. */
function isDetail({ form, id = '', rank, parent }: Candidate): boolean {
  if (form === 'heading' || !parent || rank === RANK.full) return false;
  if (parent.id === undefined) return false;
  const isPart = id.startsWith(`${parent.id}.`) || id.startsWith(`${parent.id}-`);
  return parent.hasFields && !isPart && familyOf(id) !== familyOf(parent.id);
}

/** Finds headings such as "3.1 Cart" or "M1: Checkout" that only group assertions. */
function groupsOf(named: Candidate[]): Set<Candidate> {
  const groups = new Set<Candidate>();
  const stems = new Set(named.map(({ id = '' }) => stemOf(id)));
  for (const one of named) {
    if (one.form !== 'heading' && !one.hasFields && !/\d/.test(one.id ?? '') && stems.has(one.id ?? ''))
      groups.add(one);
    for (let above = one.parent; above; above = above.parent) {
      if (above.id === undefined || above.hasFields) continue;
      const isPart = one.id?.startsWith(`${above.id}.`) || one.id?.startsWith(`${above.id}-`);
      const isPeer = one.form !== 'heading' && familyOf(one.id ?? '') === familyOf(above.id);
      if (isPart || one.rank > above.rank || (one.rank === above.rank && !isPeer && above.rank < RANK.full))
        groups.add(above);
    }
  }
  return groups;
}

/**
 * Drops candidates that repeat an id in a different format, as a summary table does. A repeat in the same format is a
 * real duplicate, and is kept so that it gets reported.
 */
function withoutMentions(heads: Candidate[]): Candidate[] {
  const sizes = countsOf(heads.map(({ shape }) => shape));
  const summaries = new Set(heads.map(({ parent }) => parent));
  for (const parent of summaries) if (!parent || !SUMMARY.test(parent.title.slice(0, 200))) summaries.delete(parent);
  const isSummary = ({ form, parent, hasFields }: Candidate): boolean =>
    form !== 'heading' && !hasFields && summaries.has(parent);
  const compare = (a: Candidate, b: Candidate): number =>
    Number(b.form === 'heading') - Number(a.form === 'heading') ||
    Number(isSummary(a)) - Number(isSummary(b)) ||
    Number(b.hasFields) - Number(a.hasFields) ||
    (sizes.get(b.shape) ?? 0) - (sizes.get(a.shape) ?? 0) ||
    FORMS.indexOf(a.form) - FORMS.indexOf(b.form);
  const definitions = new Map<string | undefined, Candidate>();
  for (const head of heads) {
    const best = definitions.get(head.id);
    if (!best || compare(head, best) < 0) definitions.set(head.id, head);
  }
  return heads.filter((head) => {
    const definition = definitions.get(head.id) ?? head;
    if (head.id === undefined || head.form === 'heading') return true;
    return head.shape === definition.shape && isSummary(head) === isSummary(definition);
  });
}

/**
 * Selects the assertions of a contract that has no ids: the candidates formatted like those that have fields. If none
 * has fields, takes the first form present among table rows, bold paragraphs, headings and list items.
 */
function withoutIds(candidates: Candidate[], lines: Line[]): Candidate[] {
  const aboveHeadings = ancestorsOf(candidates.filter(({ form }) => form === 'heading'));
  const body = without(candidates, aboveHeadings).filter(
    (one) => one.hasFields || !FRONT_OR_BACK.test((one.form === 'heading' ? one : one.parent)?.title ?? ''),
  );
  const labelled = body.filter(({ hasFields }) => hasFields);
  const shapes = new Set(without(labelled, ancestorsOf(labelled)).map(({ shape }) => shape));
  if (shapes.size > 0) {
    const alike = body.filter(({ shape }) => shapes.has(shape));
    return without(alike, ancestorsOf(alike));
  }
  const ofForm = (form: Candidate['form']): Candidate[] => body.filter((one) => one.form === form);
  const headings = ofForm('heading').filter((one) => one !== candidates[0] || one.line.depth > 2);
  const opensList = ({ at }: Candidate): boolean =>
    lines.slice(at + 1, at + 4).find(({ kind }) => kind !== 'blank')?.kind === 'item';
  const areLists = (heads: Candidate[]): boolean => heads.every(opensList);
  const choices = [
    ofForm('row'),
    areLists(ofForm('paragraph')) ? [] : ofForm('paragraph'),
    areLists(headings) ? [] : headings,
    ofForm('item'),
  ];
  return choices.find((choice) => choice.length > 0) ?? [];
}

/** Gives each assertion without an id the next free one: VAL-001, VAL-002 and so on. */
function numbered(heads: Candidate[]): Head[] {
  const taken = new Set(heads.map(({ id }) => id));
  let count = 0;
  const nextId = (): string => {
    let id: string;
    do id = `VAL-${String(++count).padStart(3, '0')}`;
    while (taken.has(id));
    return id;
  };
  return heads.map((head) =>
    head.id === undefined
      ? { ...head, id: nextId(), title: head.title.replace(/^(\d{1,3}[.)]|assertion( \d+)?:)\s+/i, '') }
      : { ...head, id: head.id },
  );
}

function ancestorsOf(candidates: Candidate[]): Set<Candidate> {
  const ancestors = new Set<Candidate>();
  for (const one of candidates) for (let above = one.parent; above; above = above.parent) ancestors.add(above);
  return ancestors;
}

function without(candidates: Candidate[], others: Set<Candidate>): Candidate[] {
  return candidates.filter((one) => !others.has(one));
}
