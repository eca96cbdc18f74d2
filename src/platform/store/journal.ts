import { apply } from '../../app/fold';
import { Event, type NewEvent } from '../../core/events';
import type { Mission } from '../../core/mission';
import { JOURNAL_HEADER, JournalReader } from './journal-reader';
import { LineWriter } from './line-writer';

/** Frequent events that are not flushed to disk. Losing the last few in a power cut only repeats a request. */
const UNFLUSHED = new Set<Event['type']>([
  'model_called',
  'model_replied',
  'tool_called',
  'tool_finished',
  'watch_moved',
  'job_started',
  'jobs_reported',
  'command_started',
  'files_changed',
  'file_seen',
  'evidence_recorded',
  'violation_recorded',
]);

/** A mission's journal, open for appending. Only the holder of the mission's lock may open one. */
export class Journal {
  readonly mission: Mission;
  /** Every event that the journal held when it was opened. */
  readonly history: Event[];
  private readonly lines: LineWriter;
  private seq: number;

  static create(path: string, start: Extract<NewEvent, { type: 'mission_started' }>, now: number): Event {
    const event = stamped(start, 1, now);
    LineWriter.create(path, [JOURNAL_HEADER, event]);
    return event;
  }

  constructor(path: string) {
    const reader = new JournalReader(path);
    this.mission = reader.mission;
    this.history = reader.history;
    this.seq = reader.history.length;
    this.lines = new LineWriter(path, reader.wholeBytes);
  }

  get tornRecordFile(): string | undefined {
    return this.lines.tornRecordFile;
  }

  append(newEvent: NewEvent, now: number): Event {
    const event = stamped(newEvent, this.seq + 1, now);
    this.lines.append(event, { durable: !UNFLUSHED.has(event.type) });
    this.seq++;
    apply(this.mission, event);
    return event;
  }

  close(): void {
    this.lines.close();
  }
}

/** Numbers and dates an event, and validates it so that the journal never holds what it could not read back. */
function stamped(event: NewEvent, seq: number, now: number): Event {
  return Event.parse({ seq, at: new Date(now).toISOString(), ...event });
}
