import { existsSync } from 'node:fs';
import { LineWriter } from '../../../platform/store/line-writer';
import { ROUTER_HEADER, RouterReader, type RouterStore } from '../client/router-reader';
import { applyToRouter } from '../model/fold';
import { type NewRouterEvent, RouterEvent } from '../schema/events';
import type { Router } from '../schema/state';

/** The router's journal, open for appending. Only the holder of the router's lock may create one. */
export class RouterJournal {
  readonly router: Router;
  private readonly lines: LineWriter;
  private seq: number;
  private isClosed = false;

  constructor(store: RouterStore, notice: (text: string) => void) {
    if (!existsSync(store.journal)) LineWriter.create(store.journal, [ROUTER_HEADER]);
    const reader = new RouterReader(store);
    this.router = reader.router;
    this.seq = reader.history.length;
    this.lines = new LineWriter(store.journal, reader.wholeBytes);
    const { tornRecordFile } = this.lines;
    if (tornRecordFile) notice(`The last record of ${store.journal} was cut short. It was moved to ${tornRecordFile}.`);
  }

  /** Writes to disk before updating the state, so a trigger whose write failed is not a duplicate when resent. */
  append(newEvent: NewRouterEvent, now: number): RouterEvent {
    if (this.isClosed) throw new Error('The router has stopped.');
    const event = RouterEvent.parse({ seq: this.seq + 1, at: new Date(now).toISOString(), ...newEvent });
    this.lines.append(event, { durable: true });
    this.seq++;
    applyToRouter(this.router, event);
    return event;
  }

  close(): void {
    this.isClosed = true;
    this.lines.close();
  }
}
