import type { FeatureStatus } from '../../../../core/plan';
import type { Line } from '../../../../lib/read-markdown';
import { plural } from '../../../../lib/text';
import { headingsAbove, itemsIn, wordsOf } from './outline';
import type { Parts } from './parts';

/** A checkbox, with the star by which Kiro marks a task as optional. */
const CHECKBOX = /^[\s>]*(?:[-*+]|(\d+)[.)])\s*\[([^\p{L}\d]?|[xX])\](\\?\*(?!\*))?\s*(.*)$/u;
const ID =
  /^(?:[\p{So}\uFE0F]+\s*)?(\*\*|\[|)(?:task\s+)?(T(?:ASK|K)?-?[A-Z]?\d[a-z\d]*(?:[-.][a-z\d]+)*|\d+(?:\.\d+)+[a-z]?|\d+[a-z]?(?=\\?[.:)]))\\?[.:)]?(\*\*|\])?[.:：]?(?:\s+|$|(?=\P{ASCII}))/iu;
const REQUIREMENTS =
  /(?:requirements?|requisitos|requerimientos|требования|需求|要件|要求|요구 ?사항)[*_]*\s*[:：][*_]*(.*)/gi;
const STATES: [RegExp, FeatureStatus][] = [
  [/[xX✓✔✅]/u, 'completed'],
  [/[-/>]/, 'in_progress'],
];

interface Head {
  id?: string;
  text: string;
  status: FeatureStatus;
}

/** Reads the tasks.md of spec-kit, Kiro or OpenSpec. A subtask stays in the text of its task, with its tick. */
export function readTaskList(lines: Line[]): Parts {
  const above = headingsAbove(lines);
  const groupOf = (line: Line): string => above.get(line)?.find(({ depth }) => depth > 1)?.text ?? '';
  // Headings are tasks only in a file whose checkboxes have no ids.
  const hasIds = lines.some(isTaskLine);
  const isTask = (line: Line): boolean => headOf(line) !== undefined && (line.kind === 'item' || !hasIds);
  const found = withSubtasks(outermost(lines, isTask));
  // spec-kit's files end with checklists about the list itself, whose boxes have no task id.
  const withIds = new Set(
    found.flatMap(([line]) => (headOf(line)?.id?.startsWith('T') ? [above.get(line)?.at(-1)] : [])),
  );
  const isKept = (line: Line): boolean => withIds.size === 0 || withIds.has(above.get(line)?.at(-1));
  const kept = found.filter(([line]) => isKept(line));
  const tasks = kept.map(([line, under], index) => {
    const { id = `task-${index + 1}`, text = '', status: own = 'pending' } = headOf(line) ?? {};
    const steps = line.kind === 'heading' ? under.flatMap((each) => (each.kind === 'item' && headOf(each)) || []) : [];
    const status = steps.length > 0 && steps.every((step) => step.status === 'completed') ? 'completed' : own;
    const { title, description: details } = wordsOf(line, text, under);
    const whole = `${title}\n${details}`;
    const waits = /\bdepend(?:s on|encies)\W{1,5}((?:T\d+\w?(?:, | and |,)?)+)/i.exec(whole)?.[1] ?? '';
    const dependsOn = waits.match(/T\d+\w?/g) ?? [];
    return { id, title, details, group: groupOf(line), status, dependsOn, cites: citesIn(whole), line: line.number };
  });
  const skipped = found.filter(([line]) => !isKept(line));
  const warnings = [
    ...(tasks.length === 0
      ? [{ message: 'No line is a task such as "- [ ] 1.1 Add the cart", so Master plans the work.' }]
      : []),
    ...skipped.slice(0, 1).map(([{ number }]) => ({
      line: number,
      message: `${plural(skipped.length, 'checklist item')} with no task id, the first on this line, will not be tracked.`,
    })),
  ];
  return { tasks, warnings };
}

export function isTaskLine(line: Line): boolean {
  return line.kind === 'item' && headOf(line)?.id !== undefined;
}

/** The checkboxes under a task that is written as a heading are its steps. */
function outermost(lines: Line[], isTask: (line: Line) => boolean): [Line, Line[]][] {
  const headings = itemsIn(lines, (line) => line.kind === 'heading' && isTask(line));
  const steps = new Set(headings.flatMap(([, under]) => under));
  const boxes = itemsIn(lines, (line) => line.kind === 'item' && !steps.has(line) && isTask(line));
  return [...headings, ...boxes].sort(([a], [b]) => a.number - b.number);
}

/** Moves task 2.1 into task 2 where it is not indented. */
function withSubtasks(items: [Line, Line[]][]): [Line, Line[]][] {
  const tasks: [Line, Line[]][] = [];
  for (const [line, under] of items) {
    const last = tasks.at(-1);
    const parent = last && headOf(last[0])?.id;
    if (last && parent && headOf(line)?.id?.startsWith(`${parent}.`)) last[1].push(line, ...under);
    else tasks.push([line, [...under]]);
  }
  return tasks;
}

function headOf({ kind, raw, text: written }: Line): Head | undefined {
  const [, number, tick = '', star, rest] = (kind === 'item' && CHECKBOX.exec(raw)) || [];
  const box = kind === 'heading' ? /^\[(.)\]\s*/u.exec(written) : undefined;
  const whole = rest ?? (kind === 'heading' ? written.slice(box?.[0].length) : '');
  const [start = '', opening, id = number, closing] = ID.exec(whole) ?? [];
  if (kind === 'heading' ? !id || !/^\W*T/i.test(whole) : rest === undefined || /^\(\S*[./#]\S*\)/.test(rest))
    return undefined;
  const text = opening === '**' && !closing ? `**${whole.slice(start.length)}` : whole.slice(start.length);
  const mark = kind === 'heading' ? (box?.[1] ?? /✅|✓|\[x\]/i.exec(written)?.[0] ?? '') : tick;
  const status = STATES.find(([pattern]) => pattern.test(mark))?.[1] ?? 'pending';
  return { id, text: star ? `(optional) ${text}` : text, status };
}

/** Finds Kiro's "Requirements: 1.2, 3.1-3.4", spec-kit's "[US1]", and ids such as FR-001. A range is `FROM..TO`. */
function citesIn(text: string): string[] {
  const numbered = [...text.matchAll(REQUIREMENTS)].flatMap(([, list = '']) => [
    ...list
      .replace(/[(（][^)）]*[)）]/g, '')
      .matchAll(/(?<![a-z\d.-])(\d+(?:\.\d+)*)(?:\s*[-–~〜]\s*(\d+(?:\.\d+)*))?(?![a-z\d])/gi),
  ]);
  const named = text.matchAll(
    /\b((?:N?FR|REQ|US|R)-?(?:[A-Z]+-)?\d+(?:\.\d+)?[a-z]?)\b(?:\s*(?:[-–~]|to|through)\s*((?:N?FR|REQ|US|R)-?\d+))?/g,
  );
  return [...new Set([...numbered, ...named].map(([, from = '', to]) => (to ? `${from}..${to}` : from)))];
}
