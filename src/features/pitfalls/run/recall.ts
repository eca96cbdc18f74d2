import { homedir } from 'node:os';
import { join } from 'node:path';
import { projectFolder, readLedger } from '../../../platform/store/journal-reader';
import { dataFolderOf } from '../../../platform/workspace/branches/worktree';
import { isShared } from '../model/ledger';
import { pitfallText } from '../schema/pitfall';

/** Formats the pitfall with this id in full, or returns undefined if there is none. */
export function describePitfall(commonDir: string, id: string): string | undefined {
  const folder = isShared(id) ? sharedFolder() : projectFolder(commonDir);
  const pitfall = readLedger(folder).ledger.pitfalls.get(id.toUpperCase());
  return pitfall && pitfallText(pitfall);
}

/** The folder of the journal that all of the owner's projects share. */
export function sharedFolder(): string {
  return join(dataFolderOf(process.platform, process.env, homedir()), 'longhaul', 'shared');
}
