import type { Line } from '../../../../lib/read-markdown';
import { headingsAbove, nameOf, nonGoalsIn, textOf } from './outline';
import type { Parts, Requirement } from './parts';
import { sectionsOf } from './stories';

const REQUIREMENT = /^(?:requirement|需求)\s*[:：]\s*/i;

export function isOpenSpecHeading(line: Line): boolean {
  return line.kind === 'heading' && REQUIREMENT.test(nameOf(line));
}

/**
 * Reads one of OpenSpec's spec.md files. A requirement keeps its scenarios as its text. It has a name and no id, so its
 * id is left empty. A renamed requirement changes no behaviour, and is left out.
 */
export function readOpenSpec(lines: Line[]): Parts {
  const above = headingsAbove(lines);
  // A scenario's heading belongs to its requirement even where it is written at the same level.
  const levelled = lines.map((line) =>
    line.kind === 'heading' && /^scenario\b/i.test(nameOf(line)) ? { ...line, depth: 7 } : line,
  );
  const requirements = sectionsOf(levelled, isOpenSpecHeading).flatMap(([head, section]): Requirement[] => {
    const isUnder = (operation: RegExp): boolean =>
      above.get(head)?.some((each) => operation.test(nameOf(each))) ?? false;
    if (isUnder(/^renamed req/i)) return [];
    const name = head.text.replace(/^[^:：]*[:：]\s*/, '');
    const title = isUnder(/^removed req/i) ? `No longer holds, since it is removed: ${name}` : name;
    const description = textOf(section.map((line) => (line.kind === 'heading' ? { ...line, raw: line.text } : line)));
    return [{ id: '', title, description, type: 'requirement', line: head.number }];
  });
  return { requirements, nonGoals: nonGoalsIn(lines) };
}
