import * as z from 'zod';
import { Event, JOURNAL_VERSION } from '../domain/events';
import { apply, fold } from '../domain/fold';
import type { Mission } from '../domain/mission';
import { messageOf, Refusal } from '../domain/refusal';
import { type Line, LineReader } from './line-reader';

export const JOURNAL_HEADER = { format: 'longhaul-journal', version: JOURNAL_VERSION };

const Header = z.object({ format: z.literal(JOURNAL_HEADER.format), version: z.number() });

/** Reads a journal, and then whatever is appended to it. It changes nothing, so any number may follow one runner. */
export class JournalReader {
  readonly mission: Mission;
  /** Every event that the journal held when it was opened. */
  readonly history: Event[];
  private readonly lines: LineReader;
  private seq = 0;

  constructor(path: string) {
    this.lines = new LineReader(path);
    const [header, ...records] = this.lines.read();
    this.checkHeader(header);
    const [first, ...rest] = records;
    if (!first) throw this.lines.damage(2, 'the mission has no first event');
    const start = this.parse(first);
    this.mission = this.folding(first, () => fold([start]));
    this.history = [start, ...rest.map((record) => this.take(record))];
  }

  /** Where the last whole record ends. */
  get wholeBytes(): number {
    return this.lines.wholeBytes;
  }

  /** The events that have come since the last call. `mission` has taken them in. */
  readNew(): Event[] {
    return this.lines.read().map((record) => this.take(record));
  }

  private take(record: Line): Event {
    const event = this.parse(record);
    this.folding(record, () => apply(this.mission, event));
    return event;
  }

  private parse({ number, value }: Line): Event {
    const parsed = Event.safeParse(value);
    if (!parsed.success) {
      const field = parsed.error.issues[0]?.path.join('.');
      throw this.lines.damage(number, `the line is not an event${field ? ` (see its "${field}")` : ''}`);
    }
    if (parsed.data.seq !== ++this.seq) {
      throw this.lines.damage(number, `event ${parsed.data.seq} stands where event ${this.seq} belongs`);
    }
    return parsed.data;
  }

  private folding<Result>({ number }: Line, action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw this.lines.damage(number, `the event does not follow from those before it (${messageOf(error)})`);
    }
  }

  private checkHeader(line: Line | undefined): void {
    const header = Header.safeParse(line?.value);
    if (!header.success) throw this.lines.damage(1, "the line is not a journal's header");
    if (header.data.version === JOURNAL_VERSION) return;
    if (header.data.version < JOURNAL_VERSION) throw this.lines.damage(1, 'no such format version exists');
    throw new Refusal(
      `${this.lines.path} has format version ${header.data.version}, from a newer Longhaul. This one reads up to ` +
        `version ${JOURNAL_VERSION}. Update Longhaul to open the mission. Nothing was changed.`,
    );
  }
}
