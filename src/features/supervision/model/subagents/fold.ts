import type { Event, EventOf } from '../../../../core/events';
import type { Mission } from '../../../../core/mission';
import { oneLine } from '../../../../lib/text';
import { type Doubt, doubtsNamedIn, MAX_REFUSED_ATTEMPTS } from '../../schema/subagents/state';

export function applySubagents(mission: Mission, event: Event): void {
  const { delegates } = mission;
  switch (event.type) {
    case 'task_delegated':
      delegates.count++;
      delegates.current.push({ id: event.id, role: event.role, task: event.task });
      break;
    case 'delegate_reported':
      return takeReport(mission, event);
    case 'delegate_failed':
      delegates.current = delegates.current.filter(({ id }) => id !== event.id);
      break;
    case 'slice_started':
    case 'files_changed':
    case 'evidence_recorded':
    case 'plan_proposed':
      delegates.current = [];
      break;
    case 'note_recorded':
      if (event.kind === 'fact' || event.kind === 'decision') {
        drop(mission, ({ id }) => doubtsNamedIn(event.text).includes(id));
      }
      break;
    case 'tool_called':
      if (event.tool !== 'handoff' && event.tool !== 'propose') break;
      for (const doubt of delegates.doubts) doubt.finishAttempts++;
      return leaveOpen(mission, event.at, ({ finishAttempts }) => finishAttempts > MAX_REFUSED_ATTEMPTS);
    case 'plan_approved':
    case 'slice_finished':
      return leaveOpen(mission, event.at, () => true);
    default:
  }
}

/**
 * Adds a report to the notes. Its doubts become to-dos, so that a conversation started from the notes knows of them.
 */
function takeReport(
  { delegates, notes: { entries: notes } }: Mission,
  { at, id, role, task, report }: EventOf<'delegate_reported'>,
): void {
  const delegation = delegates.current.find((each) => each.id === id);
  if (delegation) delegation.report = report;
  const rows = report.rows.map(({ subject, finding }) => `\n• ${subject}: ${finding}`).join('');
  if (rows) notes.push({ at, role, kind: 'fact', text: `Delegate ${id}, on "${oneLine(task, 120)}":${rows}` });
  for (const [index, text] of report.doubts.entries()) {
    const doubt = { id: `${id}.${index + 1}`, role, text, finishAttempts: 0 };
    delegates.doubts.push(doubt);
    notes.push({ at, role, kind: 'todo', text: todoFor(doubt) });
  }
}

function leaveOpen(mission: Mission, at: string, isLeft: (doubt: Doubt) => boolean): void {
  for (const { id, role, text } of drop(mission, isLeft)) {
    mission.notes.entries.push({ at, role, kind: 'decision', text: `Went on with doubt ${id} still open: ${text}` });
  }
}

function drop(mission: Mission, isOver: (doubt: Doubt) => boolean): Doubt[] {
  const over = mission.delegates.doubts.filter(isOver);
  for (const doubt of over) mission.notes.entries = mission.notes.entries.filter(({ text }) => text !== todoFor(doubt));
  mission.delegates.doubts = mission.delegates.doubts.filter((doubt) => !over.includes(doubt));
  return over;
}

function todoFor({ id, text }: Doubt): string {
  return `Settle doubt ${id} with a note that names it: ${text}`;
}
