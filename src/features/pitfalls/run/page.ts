import { AGENT_FOLDER } from '../../../core/agent-folder';
import { sourceFile, textOf } from '../../../engine/project-files';
import { decodeText } from '../../../lib/decode-text';
import type { Workspace } from '../../../platform/workspace/workspace';
import { importEntries } from '../model/filing';
import type { OpenLedger } from '../model/ledger';
import { readPage } from '../model/read-page';
import { updatedPage } from '../model/write-page';

/** Records in the ledger what people have written in the project's PITFALLS.md. */
export async function importPage(open: OpenLedger, home: Workspace): Promise<void> {
  importEntries(open, readPage(await textOf(home, AGENT_FOLDER.pitfalls)));
}

/** Updates PITFALLS.md. The text being replaced is imported first, so that a recent edit is not lost. */
export async function writePage(open: OpenLedger, home: Workspace): Promise<void> {
  const bytes = (await sourceFile(home, AGENT_FOLDER.pitfalls))?.bytes ?? new Uint8Array();
  const text = decodeText(bytes);
  importEntries(open, readPage(text));
  const updated = updatedPage(text, open.ledger);
  if (updated === text) return;
  const ending = Buffer.from(bytes).includes('\r\n') ? '\r\n' : '\n';
  await home.writeBytes(AGENT_FOLDER.pitfalls, Buffer.from(updated.replaceAll('\n', ending)));
}
