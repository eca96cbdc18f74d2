import { cellsOf } from '../../../../lib/read-markdown';
import { oneLine, plural } from '../../../../lib/text';
import type { Report } from '../../schema/subagents/events';

/** Matches the heading of the doubts, such as `## Doubts`, `**Open questions:**` or `Doubts: the first one`. */
const DOUBTS = /^[#*_ ]*(?:doubts?|open questions?|uncertaint(?:y|ies)|疑点|疑问)[*_ ]*(?:[:：][*_ ]*(.*))?$/i;
const BULLET = /^(?:[-*+•]|\d+[.)])\s+/;

/** Parses the table and the doubts in a delegate's plain reply. Without a table, the prose becomes the only row. */
export function readReport(reply: string): Report {
  const table: string[] = [];
  const prose: string[] = [];
  const doubts: string[] = [];
  let isInDoubts = false;
  for (const line of reply.split('\n').map((each) => each.trim())) {
    const heading = DOUBTS.exec(line);
    isInDoubts = heading !== null || (isInDoubts && !/^[#|]/.test(line));
    if (heading) doubts.push(heading[1] ?? '');
    else if (!isInDoubts) (line.startsWith('|') ? table : prose).push(line);
    else if (BULLET.test(line) || !line) doubts.push(line.replace(BULLET, ''));
    else doubts.push(`${doubts.pop()} ${line}`.trim());
  }
  const rows = rowsOf(table.map(cellsOf));
  const finding = prose.join('\n').trim();
  return {
    rows: rows.length > 0 || !finding ? rows : [{ subject: 'Answer', finding }],
    doubts: doubts.filter(Boolean),
  };
}

/** In a table of more than two columns, each cell keeps its column's name. */
function rowsOf(lines: string[][]): Report['rows'] {
  const isRule = (cells?: string[]): boolean => cells?.every((cell) => /^:?-+:?$/.test(cell)) ?? false;
  let names: string[] = [];
  return lines.flatMap(([subject = '', ...cells], index) => {
    const isHead = isRule(lines[index + 1]);
    if (isHead) names = cells.length > 1 ? cells : [];
    if (isHead || isRule(lines[index])) return [];
    const named = cells.map((cell, column) => cell && [names[column], cell].filter(Boolean).join(': '));
    return [{ subject, finding: named.filter(Boolean).join('; ') }];
  });
}

const MAX_DOUBTS = 5;

/** Shortens a report: each cell becomes one line, and rows beyond `room` characters become a count of them. */
export function shortenReport(report: Report, room: number): Report {
  const given = report.rows.filter(({ subject, finding }) => `${subject}${finding}`.trim());
  const widest = Math.max(300, Math.floor(room / given.length) - 100);
  const rows = given
    .map(({ subject, finding }) => ({ subject: oneLine(subject, 100), finding: oneLine(finding, widest) }))
    .filter(({ subject, finding }) => (room -= subject.length + finding.length) >= 0);
  const lost = given.length - rows.length;
  if (lost > 0) rows.push({ subject: 'Left out', finding: `${plural(lost, 'more row')}. Ask a narrower question.` });

  const doubts = [...new Set(report.doubts.map((doubt) => oneLine(doubt, 240)))].filter(isDoubt);
  const rest = doubts.splice(MAX_DOUBTS - 1).join(' ');
  return { rows, doubts: rest ? [...doubts, oneLine(rest, 480)] : doubts };
}

/** False for an entry such as "None", which is how models say that they have no doubts. */
function isDoubt(text: string): boolean {
  return !/^[\s*_(-]*(none|no doubts?|nothing|n\/a|无|没有)?[\s*_).。]*$/i.test(text);
}
