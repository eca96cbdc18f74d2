import type { Line } from '../../../../lib/read-markdown';
import { labelledRequirements, withoutNumber } from './labelled-requirements';
import { itemsIn, nameOf, nonGoalsIn, numberOf, summaryIn, textOf, titleIn, wordsOf } from './outline';
import type { Parts, Requirement } from './parts';
import { readSpecification } from './specification';
import { criteriaIn, isCriteriaLabel, sectionsOf } from './stories';

const NAMED =
  /^(?:requirement|requisito|requerimiento|exigence|anforderung|требование|需求|要件|要求|요구 ?사항)\s*#?((?:[A-Z]+-?)?\d+(?:\.\d+)*[a-z]?)(?![a-z\d])/i;
/** Any other heading with a number counts if it has acceptance criteria: "3. Search", "REQ-3: Search". */
const NUMBERED = /^\W{0,4}((?:[A-Z]{1,4}-?)?\d+(?:\.\d+)*)(?!\w)/;

/** Reads Kiro's requirements.md, in which the second criterion of "Requirement 3" is `3.2`, or its bugfix.md. */
export function readKiro(lines: Line[]): Parts {
  const criteria = [...kiroRequirements(lines), ...bugfixClauses(lines)];
  if (criteria.length === 0) return readSpecification(lines);
  const inside = new Set(sectionsWithCriteria(lines).flatMap(([head, section]) => [head, ...section]));
  const others = labelledRequirements(lines.filter((line) => !inside.has(line)));
  return {
    title: titleIn(lines),
    summary: summaryIn(lines),
    requirements: [...criteria, ...others],
    nonGoals: nonGoalsIn(lines),
  };
}

export function isKiroHeading(line: Line): boolean {
  return line.kind === 'heading' && NAMED.test(nameOf(line));
}

function sectionsWithCriteria(lines: Line[]): [Line, Line[]][] {
  const isHead = (line: Line): boolean =>
    isKiroHeading(line) || (line.kind === 'heading' && NUMBERED.test(line.text) && !isCriteriaLabel(line));
  const hasNames = lines.some(isKiroHeading);
  if (hasNames) return sectionsOf(lines, isKiroHeading);
  const numbered = sectionsOf(lines, isHead);
  const withCriteria = numbered.filter(([, section]) => section.some(isCriteriaLabel));
  // If few numbered headings have criteria, the headings are the chapters of a document in another layout.
  return withCriteria.length * 2 >= numbered.length ? withCriteria : [];
}

function kiroRequirements(lines: Line[]): Requirement[] {
  return sectionsWithCriteria(lines).flatMap(([head, section]): Requirement[] => {
    const id = (NAMED.exec(nameOf(head)) ?? NUMBERED.exec(head.text))?.[1] ?? '';
    const criteria = criteriaIn(
      section,
      id,
      head.text,
      (line) => numberOf(line) !== undefined || /\bSHALL\b/.test(line.text),
    );
    if (criteria.length > 0) return criteria.map((each) => ({ ...each, type: 'requirement' }));
    const description = textOf(section);
    return description ? [{ id, title: nameOf(head), description, type: 'requirement', line: head.number }] : [];
  });
}

/** A bugfix has clauses for the defect, for what should happen instead, and for what must not change. */
function bugfixClauses(lines: Line[]): Requirement[] {
  const isSection = (line: Line): boolean =>
    line.kind === 'heading' && /^(expected|unchanged) behaviou?r/i.test(nameOf(line));
  const isClause = (line: Line): boolean => ['text', 'item'].includes(line.kind) && /\./.test(numberOf(line) ?? '');
  return itemsIn(lines, isSection).flatMap(([heading, section]) =>
    itemsIn(section, isClause).map(([head, under]) => ({
      id: numberOf(head) ?? '',
      ...wordsOf(head, withoutNumber(head), under),
      ...(/^unchanged/i.test(nameOf(heading)) && { kind: 'keep' as const }),
      type: 'requirement' as const,
      line: head.number,
    })),
  );
}
