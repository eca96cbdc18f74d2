import { homedir } from 'node:os';
import { join } from 'node:path';
import { projectFolder, readLedger } from '../../../platform/store/journal-reader';
import { dataFolderOf } from '../../../platform/workspace/branches/worktree';
import { isShared } from '../model/ledger';
import { pitfallText } from '../schema/pitfall';

/** The pitfall in full, with the ids of the missions, slices and evidence behind it. */
export function describePitfall(commonDir: string, id: string): string | undefined {
  const folder = isShared(id) ? sharedFolder() : projectFolder(commonDir);
  const pitfall = readLedger(folder).ledger.pitfalls.get(id.toUpperCase());
  return pitfall && pitfallText(pitfall);
}

/** The folder of the journal that all of the owner's projects share. */
export function sharedFolder(): string {
  return join(dataFolderOf(process.platform, process.env, homedir()), 'longhaul', 'shared');
}
