import { labelOf, type Line, unwrapped } from '../../../../lib/read-markdown';
import { withoutNumber } from './labelled-requirements';
import { itemsIn, nameOf, numberOf, wordsOf } from './outline';
import type { Requirement } from './parts';

const STORY =
  /^(?:(US[-_]?(?:[A-Z]+-)?\d+(?:\.\d+)?[a-z]?)|(?:(?:user )?story|用[户戶]故事|使用者故事|ユーザーストーリー|historia de usuario)\s*(\d+(?:\.\d+)?[a-z]?))(?![a-z\d])/i;
const CRITERIA =
  /^(acceptance|[验驗]收|接受|受け?入|criterios|crit[eé]rios|critères|escenarios|cenários|критерии|(수용|인수|승인) ?(기준|조건))/i;
const STEP = /^[*_]*(given|when|then|and|but)\b/i;

/** Reads the acceptance criteria of a document's user stories. The second one of `US-001` is `US-001.2`. */
export function storyScenarios(lines: Line[]): Requirement[] {
  const isStory = (line: Line): boolean =>
    (line.kind === 'heading' || (line.kind === 'text' && line.text.startsWith('**'))) && STORY.test(nameOf(line));
  const stories = sectionsOf(lines, isStory).flatMap(([head, section]) => {
    const [, own, number] = STORY.exec(nameOf(head)) ?? [];
    return criteriaIn(section, own ?? `US${number}`, nameOf(head), (line) => hasCheckbox(line) || STEP.test(line.text));
  });
  if (stories.length > 0) return stories;
  const isScenarios = (line: Line): boolean => line.kind === 'heading' && /^acceptance scenarios/i.test(nameOf(line));
  return sectionsOf(lines, isScenarios)
    .flatMap(([head, section]) => criteriaIn([head, ...section], 'AS', '', () => false))
    .map((each, index) => ({ ...each, id: `AS-${index + 1}` }));
}

/** Returns each head with the lines up to the next head, or to a heading that is not below it. */
export function sectionsOf(lines: Line[], isHead: (line: Line) => boolean): [Line, Line[]][] {
  const sections: [Line, Line[]][] = [];
  let open: [Line, Line[]] | undefined;
  for (const line of lines) {
    const isBeside = line.kind === 'heading' && (open?.[0].kind !== 'heading' || line.depth <= open[0].depth);
    if (isHead(line)) sections.push((open = [line, []]));
    else if (isBeside && !isCriteriaLabel(line)) open = undefined;
    else open?.[1].push(line);
  }
  return sections;
}

/**
 * Reads the list below a label such as "Acceptance Criteria". With no such label, it takes the items that pass
 * `isCriterion`. Each gets an id below `parent`, and names `context` as the story that it is part of.
 */
export function criteriaIn(
  section: Line[],
  parent: string,
  context: string,
  isCriterion: (line: Line) => boolean,
): Requirement[] {
  const isItem = (line: Line): boolean =>
    line.kind === 'item' || (line.kind === 'text' && numberOf(line) !== undefined);
  const starts = section.flatMap((label, at) => (isCriteriaLabel(label) ? { label, at } : []));
  const lists = starts.map(({ label, at }, index) => listBelow(label, section.slice(at + 1, starts[index + 1]?.at)));
  const items = joinSteps(
    lists.length > 0 ? itemsIn(lists.flat(), isItem) : itemsIn(section, (line) => isItem(line) && isCriterion(line)),
  );
  const numbers = items.map(([head]) => numberOf(head)?.split('.').at(-1));
  const hasOwnNumbers = !numbers.includes(undefined) && new Set(numbers).size === numbers.length;
  return items.map(([head, under], index) => {
    const { title, description } = wordsOf(head, withoutNumber(head), under);
    return {
      id: `${parent}.${hasOwnNumbers ? numbers[index] : index + 1}`,
      title,
      description: [description, context && `(Part of ${context})`].filter(Boolean).join('\n'),
      type: 'scenario',
      line: head.number,
    };
  });
}

export function isCriteriaLabel(line: Line): boolean {
  if (line.kind === 'heading') return CRITERIA.test(nameOf(line));
  if (line.kind !== 'text' && line.kind !== 'item') return false;
  const label = labelOf(line.text) ?? { name: unwrapped(line.text), value: '' };
  return label.value === '' && label.name.length < 50 && CRITERIA.test(label.name);
}

/** A list may have bold lines that group its items. It ends at a label with text of its own, such as "Notes: ...". */
function listBelow(label: Line, below: Line[]): Line[] {
  const end = below.findIndex((line) => {
    if (line.kind === 'heading') return label.kind !== 'heading' || line.depth <= label.depth;
    if (label.kind === 'item') return line.kind !== 'blank' && line.kind !== 'code' && line.depth <= label.depth;
    const next = line.kind === 'text' && line.depth === 0 && !STEP.test(line.text) ? labelOf(line.text) : undefined;
    if (label.kind === 'heading' || !next || /^scenario/i.test(next.name)) return false;
    return next.value !== '' || /note|technical|implementation|depend|edge|file|test/i.test(next.name);
  });
  return end < 0 ? below : below.slice(0, end);
}

/** Joins "Given", "When" and "Then" into one scenario where each is an item of its own. */
function joinSteps(items: [Line, Line[]][]): [Line, Line[]][] {
  const joined: [Line, Line[]][] = [];
  for (const [head, under] of items) {
    const last = joined.at(-1);
    const isOpen = last && /^[*_]*given\b/i.test(last[0].text) && !/\bthen\b/i.test(last[0].text);
    if (isOpen && /^[*_]*(when|then|and|but)\b/i.test(head.text)) last[1].push(head, ...under);
    else joined.push([head, [...under]]);
  }
  return joined;
}

function hasCheckbox({ raw }: Line): boolean {
  return /^\s*[-*+]\s+\[[ xX]\]/.test(raw);
}
