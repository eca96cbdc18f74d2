import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { applyOrReportDamage, checkHeader, eventIn } from '../../../platform/store/journal-reader';
import { storeFolder } from '../../../platform/store/layout';
import { LineReader } from '../../../platform/store/line-reader';
import { applyToLedger, emptyLedger, type Ledger, LEDGER_VERSION, LedgerEvent } from '../model/ledger';

export const LEDGER_HEADER = { format: 'longhaul-project', version: LEDGER_VERSION };

/** Returns the folder of the project's journal. `gitDir` is the repository's common git directory. */
export function projectFolder(gitDir: string): string {
  return join(storeFolder(gitDir), 'project');
}

export function ledgerJournal(folder: string): string {
  return join(folder, 'journal.jsonl');
}

/** Reads the project's journal, which holds the state that spans missions. A missing file gives an empty ledger. */
export function readLedger(folder: string): { ledger: Ledger; seq: number; wholeBytes: number } {
  const ledger = emptyLedger();
  const lines = new LineReader(ledgerJournal(folder), 'let it be rebuilt from .agent/PITFALLS.md');
  if (!existsSync(lines.path)) return { ledger, seq: 0, wholeBytes: 0 };
  const [header, ...records] = lines.read();
  checkHeader(lines, header, LEDGER_HEADER, 'the pitfalls');
  for (const [index, record] of records.entries()) {
    const event = eventIn(lines, record, LedgerEvent, index + 1);
    applyOrReportDamage(lines, record, () => applyToLedger(ledger, event));
  }
  return { ledger, seq: records.length, wholeBytes: lines.wholeBytes };
}
