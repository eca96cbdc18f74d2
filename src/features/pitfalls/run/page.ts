import { AGENT_FOLDER } from '../../../core/agent-folder';
import { sourceFile, textOf } from '../../../engine/project-files';
import { decodeText } from '../../../lib/decode-text';
import type { Workspace } from '../../../platform/workspace/workspace';
import { takeIn } from '../model/filing';
import type { OpenLedger } from '../model/ledger';
import { readPage } from '../model/read-page';
import { updatedPage } from '../model/write-page';

/** Records what people have written in the project's page. */
export async function takeInPage(open: OpenLedger, home: Workspace): Promise<void> {
  takeIn(open, readPage(await textOf(home, AGENT_FOLDER.pitfalls)));
}

/** Brings the page up to date, once the very text that it replaces is taken in. */
export async function writePage(open: OpenLedger, home: Workspace): Promise<void> {
  const bytes = (await sourceFile(home, AGENT_FOLDER.pitfalls))?.bytes ?? new Uint8Array();
  const text = decodeText(bytes);
  takeIn(open, readPage(text));
  const updated = updatedPage(text, open.ledger);
  if (updated === text) return;
  const ending = Buffer.from(bytes).includes('\r\n') ? '\r\n' : '\n';
  await home.writeBytes(AGENT_FOLDER.pitfalls, Buffer.from(updated.replaceAll('\n', ending)));
}
