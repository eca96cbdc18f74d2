import { existsSync, statSync } from 'node:fs';
import * as z from 'zod';
import { apply, fold } from '../../app/fold';
import { Event, JOURNAL_VERSION } from '../../core/events';
import type { Mission } from '../../core/mission';
import { messageOf, UserError } from '../../lib/user-error';
import { type Line, LineReader } from './line-reader';

export const JOURNAL_HEADER = { format: 'longhaul-journal', version: JOURNAL_VERSION };

/**
 * Reads a journal, and later whatever is appended to it. It never writes, so any number of readers can follow a runner.
 */
export class JournalReader {
  readonly mission: Mission;
  /** The events that were read when the reader was opened. */
  readonly history: Event[];
  private readonly lines: LineReader;
  private seq = 0;

  /** Reads at most `most` events, and leaves any others for `readNew`. */
  constructor(path: string, most = Infinity) {
    this.lines = new LineReader(path);
    const [header] = this.lines.read(1);
    checkHeader(this.lines, header, JOURNAL_HEADER, 'the mission');
    const [first] = this.lines.read(1);
    if (!first) throw this.lines.damage(2, 'the mission has no first event');
    const start = this.parse(first);
    this.mission = applyOrReportDamage(this.lines, first, () => fold([start]));
    this.history = [start].concat(this.readNew(most - 1));
  }

  /** The offset at which the last complete record ends. */
  get wholeBytes(): number {
    return this.lines.wholeBytes;
  }

  /** Reads the events appended since the last call, applies them to `mission`, and returns them. */
  readNew(most = Infinity): Event[] {
    return this.lines.map((record) => this.take(record), most);
  }

  private take(record: Line): Event {
    const event = this.parse(record);
    applyOrReportDamage(this.lines, record, () => apply(this.mission, event));
    return event;
  }

  private parse(record: Line): Event {
    return eventIn(this.lines, record, Event, ++this.seq);
  }
}

/** Returns a fingerprint that changes whenever one of these files does, so that a poller need not read them. */
export function stampOf(...paths: string[]): string {
  const stats = paths.map((path) => (existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined));
  return stats.map((each) => `${each?.size} ${each?.ctimeMs}`).join();
}

export function eventIn<Each extends { seq: number }>(
  lines: LineReader,
  { number, value }: Line,
  schema: z.ZodType<Each>,
  seq: number,
): Each {
  const parsed = schema.safeParse(value);
  if (!parsed.success) {
    const field = parsed.error.issues[0]?.path.join('.');
    throw lines.damage(number, `the line is not an event${field ? ` (see its "${field}")` : ''}`);
  }
  if (parsed.data.seq !== seq) throw lines.damage(number, `event ${parsed.data.seq} stands where event ${seq} belongs`);
  return parsed.data;
}

export function applyOrReportDamage<Result>(lines: LineReader, { number }: Line, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw lines.damage(number, `the event does not follow from those before it (${messageOf(error)})`);
  }
}

export function checkHeader(
  lines: LineReader,
  line: Line | undefined,
  ours: typeof JOURNAL_HEADER,
  what: string,
): void {
  const header = z.object({ format: z.literal(ours.format), version: z.number() }).safeParse(line?.value);
  if (!header.success) throw lines.damage(1, "the line is not a journal's header");
  if (header.data.version === ours.version) return;
  if (header.data.version < ours.version) throw lines.damage(1, 'no such format version exists');
  throw new UserError(
    `${lines.path} has format version ${header.data.version}, from a newer Longhaul. This one reads up to ` +
      `version ${ours.version}. Update Longhaul to open ${what}. Nothing was changed.`,
  );
}
