import { describeEvent } from '../../app/describe-event';
import type { Event } from '../../core/events';
import type { Mission } from '../../core/mission';
import { english } from '../../lib/text';
import { ContextHistory } from './context-history';
import { displayLine } from './display-text';
import { assertionRowsOf, overviewOf } from './overview';
import type { AssertionRow, Changes, EventSummary, Lists, Parts } from './state';
import { Timeline } from './timeline';
import { TrackedList } from './tracked-list';
import { Transcript } from './transcript';

/** The parts of the state that the editor supplies, because they cannot be derived from the journal. */
export type EditorParts = Pick<Parts, 'status' | 'since' | 'watched' | 'drafts'>;

/** Computes the updates for one webview showing one mission: the whole state first, and then only what changed. */
export class Feed {
  readonly transcript = new Transcript();
  private readonly timeline = new Timeline();
  private readonly contextHistory = new ContextHistory(this.timeline);
  private readonly events = new TrackedList<EventSummary>();
  private readonly assertions = new TrackedList<AssertionRow>();
  private readonly sent = new Map<string, string>();

  /** `mission` is live: the journal's reader updates it in place. */
  constructor(
    private readonly mission: Mission,
    private readonly t = english,
  ) {}

  record(events: Event[]): void {
    for (const event of events) {
      const at = Date.parse(event.at);
      this.timeline.record(event, at);
      this.contextHistory.record(event, at);
      const line = describeEvent(event, this.t);
      if (line)
        this.events.add({
          seq: event.seq,
          at,
          who: this.t(line.who),
          text: displayLine(line.text, 200),
          tone: line.tone,
        });
    }
  }

  /** Returns what changed since the last call, or undefined if the webview is up to date. */
  changes(editorParts: EditorParts, now: number): Changes | undefined {
    const { mission, timeline, contextHistory } = this;
    const parts: Parts = { ...overviewOf(mission, editorParts.status.isWorking, now, this.t), ...editorParts };
    const changedParts = Object.entries(parts).filter(([name, part]) => {
      const [before, json] = [this.sent.get(name), JSON.stringify(part)];
      this.sent.set(name, json);
      return json !== before;
    });
    this.assertions.replace(assertionRowsOf(mission, this.t));
    const lists: { [Name in keyof Lists]: Changes['lists'][Name] } = {
      assertions: this.assertions.drain(),
      events: this.events.drain(),
      spans: timeline.spans.drain(),
      conversations: timeline.conversations.drain(),
      contextSamples: contextHistory.contextSamples.drain(),
      contextEvents: contextHistory.contextEvents.drain(),
      entries: this.transcript.entries.drain(),
    };
    if (changedParts.length === 0 && !Object.values(lists).some(Boolean)) return undefined;
    return { parts: Object.fromEntries(changedParts), lists };
  }
}
