import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { decodeText } from '../../../lib/decode-text';
import { stampOf } from '../../../platform/store/journal-reader';
import type { Repository } from '../../../platform/workspace/repository';
import { withPage } from '../model/filing';
import { emptyLedger } from '../model/ledger';
import { readPage } from '../model/read-page';
import { ledgerJournal, projectFolder, readLedger } from './ledger-reader';

/** A read-only view of the project's pitfalls: the journal, plus any edits to PITFALLS.md that it does not have yet. */
export class PitfallView {
  ledger = emptyLedger();
  private stamp = '';

  constructor(private readonly repository: Repository) {}

  /**
   * Reloads if a file changed, and returns whether one did. If a file is damaged, throws once and keeps the last
   * `ledger`.
   */
  refresh(): boolean {
    const folder = projectFolder(this.repository.commonDir);
    const page = join(this.repository.root, AGENT_FOLDER.pitfalls);
    const stamp = stampOf(ledgerJournal(folder), page);
    if (stamp === this.stamp) return false;
    this.stamp = stamp;
    this.ledger = withPage(readLedger(folder).ledger, existsSync(page) ? readPage(decodeText(readFileSync(page))) : []);
    return true;
  }
}
