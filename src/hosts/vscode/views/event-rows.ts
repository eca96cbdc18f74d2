import * as vscode from 'vscode';
import { describeEvent } from '../../../app/describe-event';
import type { EventLine } from '../../../core/event-line';
import type { Event } from '../../../core/events';
import { COLOUR, type Look, opensDetail, opensPage, type Row } from './row';

export const MAX_EVENT_ROWS = 300;

const TONES: Partial<Record<EventLine['tone'], Look>> = {
  good: { icon: 'pass', colour: COLOUR.good },
  bad: { icon: 'error', colour: COLOUR.bad },
  asks: { icon: 'question', colour: COLOUR.asks },
};

const SPEAKERS: Partial<Record<string, string>> = {
  Owner: 'account',
  Master: 'compass',
  Development: 'code',
  Acceptance: 'beaker',
};

/** The rows of the Events view, newest first. The cost of an update does not grow with the history. */
export class EventRows {
  private latest: Row[] = [];

  /** Adds rows for new events. Returns whether any was added. */
  take(events: Event[]): boolean {
    const rows: Row[] = [];
    // One extra row is kept, to know whether there are earlier events.
    events.findLast((event) => {
      const line = describeEvent(event, vscode.l10n.t);
      return line && rows.push(eventRow(event, line)) > MAX_EVENT_ROWS;
    });
    this.latest = [...rows, ...this.latest].slice(0, MAX_EVENT_ROWS + 1);
    return rows.length > 0;
  }

  rows(): Row[] {
    if (this.latest.length <= MAX_EVENT_ROWS) return this.latest;
    return this.latest.with(MAX_EVENT_ROWS, {
      id: 'earlier',
      label: vscode.l10n.t('Earlier events'),
      description: 'EVENTS.md',
      look: { icon: 'ellipsis' },
      click: opensPage('EVENTS.md'),
    });
  }
}

function eventRow({ seq, at }: Event, { who, text, tone, evidence }: EventLine): Row {
  const time = new Date(at);
  const whole = `${vscode.l10n.t(who)}, ${time.toLocaleString()}\n\n${text}`;
  return {
    id: `event ${seq}`,
    label: `${time.toTimeString().slice(0, 5)} ${text}`,
    description: vscode.l10n.t(who),
    tooltip: whole,
    look: TONES[tone] ?? { icon: SPEAKERS[who] ?? 'gear' },
    click: opensDetail({
      kind: 'text',
      id: vscode.l10n.t('Event {0}', seq),
      text: whole,
      evidence: evidence ? [evidence] : [],
    }),
  };
}
