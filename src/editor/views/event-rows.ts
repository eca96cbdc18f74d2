import * as vscode from 'vscode';
import type { Event } from '../../domain/events';
import { plural } from '../../domain/text';
import { describeEvent, type EventLine } from '../../formats/record/event-line';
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

/** The latest events, newest first. An update costs the same however long the history is. */
export class EventRows {
  private latest: Row[] = [];
  private total = 0;

  /** Whether any of the events has a row. */
  take(events: Event[]): boolean {
    const described = events.flatMap((event) => {
      const line = describeEvent(event, vscode.l10n.t);
      return line ? [{ event, line }] : [];
    });
    const rows = described.slice(-MAX_EVENT_ROWS).map(({ event, line }) => eventRow(event, line));
    this.latest = [...rows.reverse(), ...this.latest].slice(0, MAX_EVENT_ROWS);
    this.total += described.length;
    return described.length > 0;
  }

  rows(): Row[] {
    const earlier = this.total - this.latest.length;
    if (earlier === 0) return this.latest;
    const label = plural(earlier, 'earlier event', vscode.l10n.t);
    const look = { icon: 'ellipsis' };
    return [...this.latest, { id: 'earlier', label, description: 'EVENTS.md', look, click: opensPage('EVENTS.md') }];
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
