import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { applyOrReportDamage, checkHeader, eventIn } from '../../../platform/store/journal-reader';
import { storeFolder } from '../../../platform/store/layout';
import { LineReader } from '../../../platform/store/line-reader';
import { applyToRouter } from '../model/fold';
import { ROUTER_VERSION, RouterEvent } from '../schema/events';
import { emptyRouter } from '../schema/state';

export const ROUTER_HEADER = { format: 'longhaul-router', version: ROUTER_VERSION };

export interface RouterStore {
  folder: string;
  journal: string;
  lock: string;
}

/** `gitDir` is the repository's common git directory, so all its work trees have one router. */
export function routerStore(gitDir: string): RouterStore {
  const folder = join(storeFolder(gitDir), 'router');
  return { folder, journal: join(folder, 'journal.jsonl'), lock: join(folder, 'lock') };
}

/** Reads the router's journal incrementally. A missing journal is treated as empty. */
export class RouterReader {
  readonly router = emptyRouter();
  /** Every event that the journal held when it was opened. */
  readonly history: RouterEvent[];
  private readonly lines: LineReader;
  private seq = 0;

  constructor({ journal }: RouterStore) {
    this.lines = new LineReader(journal, 'let the router begin anew');
    this.history = this.readNew();
  }

  get wholeBytes(): number {
    return this.lines.wholeBytes;
  }

  /** Applies the events appended since the last call to `router`, and returns them. */
  readNew(): RouterEvent[] {
    if (!existsSync(this.lines.path)) return [];
    const isFirst = this.lines.wholeBytes === 0;
    const records = this.lines.read();
    if (isFirst) checkHeader(this.lines, records.shift(), ROUTER_HEADER, "the router's record");
    return records.map((record) => {
      const event = eventIn(this.lines, record, RouterEvent, ++this.seq);
      applyOrReportDamage(this.lines, record, () => applyToRouter(this.router, event));
      return event;
    });
  }
}
