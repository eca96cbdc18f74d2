import { describeEvent } from '../../app/describe-event';
import type { Event } from '../../core/events';
import type { Mission } from '../../core/mission';
import { english } from '../../lib/text';
import type { Changes, Claim, Lists, News, Parts } from './board';
import { claimsOf, overviewOf } from './overview';
import { Sawtooth } from './sawtooth';
import { shownLine } from './shown';
import { Timeline } from './timeline';
import { TrackedList } from './tracked-list';
import { Transcript } from './transcript';

/** The parts that are in no journal. */
export type Surroundings = Pick<Parts, 'call' | 'since' | 'watched' | 'drafts'>;

/** What one page is told of one mission: first all of it, and from then on only what changed. */
export class Feed {
  readonly transcript = new Transcript();
  private readonly timeline = new Timeline();
  private readonly sawtooth = new Sawtooth(this.timeline);
  private readonly news = new TrackedList<News>();
  private readonly assertions = new TrackedList<Claim>();
  private readonly sent = new Map<string, string>();

  /** `mission` is changed in place by whoever reads its journal. */
  constructor(
    private readonly mission: Mission,
    private readonly t = english,
  ) {}

  take(events: Event[]): void {
    for (const event of events) {
      const at = Date.parse(event.at);
      this.timeline.take(event, at);
      this.sawtooth.take(event, at);
      const line = describeEvent(event, this.t);
      if (line)
        this.news.add({ seq: event.seq, at, who: this.t(line.who), text: shownLine(line.text, 200), tone: line.tone });
    }
  }

  /** Undefined when the page is up to date. */
  changes(surroundings: Surroundings, now: number): Changes | undefined {
    const { mission, timeline, sawtooth } = this;
    const parts: Parts = { ...overviewOf(mission, surroundings.call.isWorking, now, this.t), ...surroundings };
    const changedParts = Object.entries(parts).filter(([name, part]) => {
      const [before, print] = [this.sent.get(name), JSON.stringify(part)];
      this.sent.set(name, print);
      return print !== before;
    });
    this.assertions.replace(claimsOf(mission));
    const lists: { [Name in keyof Lists]: Changes['lists'][Name] } = {
      assertions: this.assertions.drain(),
      news: this.news.drain(),
      spans: timeline.spans.drain(),
      conversations: timeline.conversations.drain(),
      readings: sawtooth.readings.drain(),
      askings: sawtooth.askings.drain(),
      entries: this.transcript.entries.drain(),
    };
    if (changedParts.length === 0 && !Object.values(lists).some(Boolean)) return undefined;
    return { parts: Object.fromEntries(changedParts), lists };
  }
}
