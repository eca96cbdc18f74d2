import { oneLine, plural } from '../../../../lib/text';
import type { Report } from '../../schema/subagents/events';

const MAX_DOUBTS = 5;

/** The report on single lines, with the first rows that fit in `room` characters, and a word of what is left out. */
export function bounded(report: Report, room: number): Report {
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

/** Models say that they have no doubts by listing one that says so. */
function isDoubt(text: string): boolean {
  return !/^[\s*_(-]*(none|no doubts?|nothing|n\/a|无|没有)?[\s*_).。]*$/i.test(text);
}
