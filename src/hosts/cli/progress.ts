import { describeEvent } from '../../app/describe-event';
import { Role, ROLE_NAMES } from '../../core/conversation';
import type { EventLine } from '../../core/event-line';
import type { Event } from '../../core/events';
import { describeRun } from '../../core/evidence';
import { describeActivity, describeDuration } from '../../core/figures';
import type { Mission } from '../../core/mission';
import { tally } from '../../core/status';
import { oneLine } from '../../lib/text';
import { clearStatusLine, clockTime, isTerminal, paint, printJson, printPainted, showStatusLine } from './output';

const QUIET_MS = 3000;

export interface LogStyle {
  json?: boolean;
  /** Also print each tool call and command. */
  all?: boolean;
}

export function printEvent(event: Event, { json, all }: LogStyle): void {
  if (json) return printJson(event);
  const line = describeEvent(event) ?? (all ? describeStep(event) : undefined);
  if (line) printLine(event.at, line);
}

/** Prints a line of a log. `whoWidth` is the width of the column of names, and `max` limits the text. */
export function printLine(at: string, { who, text, tone }: EventLine, { whoWidth = 11, max = 400 } = {}): void {
  printPainted(
    `${paint('dim', clockTime(at))} ${paint('bold', who.padEnd(whoWidth))} ${paint(tone, oneLine(text, max))}`,
  );
}

function describeStep(event: Event): EventLine | undefined {
  if (event.type === 'tool_called')
    return { who: ROLE_NAMES[event.role], text: `${event.tool} ${event.subject}`, tone: 'plain' };
  if (event.type !== 'evidence_recorded') return undefined;
  const { evidence } = event;
  return {
    who: evidence.by === 'runner' ? 'Runner' : ROLE_NAMES[evidence.by],
    text: describeRun(evidence),
    tone: 'plain',
  };
}

/** Returns a listener that prints each event. On a terminal, it also keeps a status line up to date below them. */
export function showProgress(style: LogStyle): (event: Event, mission: Mission) => void {
  if (style.json || !isTerminal()) return (event) => printEvent(event, style);
  let tick: NodeJS.Timeout | undefined;
  const redraw = (mission: Mission, since: number): void => {
    clearTimeout(tick);
    // An open question needs the last line for its prompt.
    if (mission.question || mission.halt || mission.proof) return clearStatusLine();
    showStatusLine(truncateToWidth(activityLine(mission, Date.now(), since)));
    tick = setTimeout(redraw, 1000, mission, since).unref();
  };
  return (event, mission) => {
    printEvent(event, style);
    redraw(mission, Date.parse(event.at));
  };
}

/** Describes the mission's progress, the time since the last event, and what each role is doing. */
function activityLine(mission: Mission, now: number, since: number): string {
  const { features, assertions } = tally(mission);
  const progress = `${features.finished}/${features.total} features, ${assertions.finished}/${assertions.total} proven`;
  const doing = Role.options.flatMap((role) => {
    const text = describeActivity(mission, role, now);
    return text ? [`${ROLE_NAMES[role]}: ${oneLine(text)}`] : [];
  });
  const quiet = now - since >= QUIET_MS ? [describeDuration((now - since) / 1000)] : [];
  return [...(features.total > 0 ? [progress] : []), ...quiet, ...doing].join(' | ');
}

/** Cuts text to the terminal's width, as a wrapped line cannot be overwritten. Non-ASCII counts as two columns. */
function truncateToWidth(text: string): string {
  let room = (process.stdout.columns || 80) - 1;
  return [...text].filter((character) => (room -= character > '\x7f' ? 2 : 1) >= 0).join('');
}
