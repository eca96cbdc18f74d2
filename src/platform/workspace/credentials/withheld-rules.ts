import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { socketFolders } from '../../../core/socket-folders';
import { mountedFile } from '../commands/mounted-file';
import { type Rule, rulesFor } from '../commands/sandbox-rules';
import { settingsFolder } from '../commands/sandbox-settings';
import { attempt } from '../files/attempt';
import { contains } from '../files/paths';
import { isFile, linksIn } from './find-credentials';
import type { Withholding } from './withhold';

/**
 * Returns the rules for what is the owner's alone, in the work tree and in a checkout alike: their credentials,
 * Longhaul's settings, and the sockets of all runners. `writable` includes the temporary folders.
 */
export function withheldRules({ places, shown }: Withholding, writable: string[]): Rule[] {
  const sockets = [...new Set(socketFolders(tmpdir(), process.getuid?.()))];
  // Only a folder that exists can be hidden, and another mission may make one of these while the command runs.
  for (const folder of sockets) attempt(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  // A command must not be able to create the settings that say what commands may do.
  if (writable.some((folder) => contains(folder, settingsFolder())))
    attempt(() => mkdirSync(settingsFolder(), { recursive: true }));
  // A dotfile manager keeps the settings elsewhere, and links each file into the folder.
  const linked = linksIn(settingsFolder());
  return [
    ...rulesFor('hidden', [...sockets, settingsFolder()]),
    ...rulesFor('secret', linked.filter(isFile)),
    ...places.flatMap(({ path, isFolder, rest }): Rule[] => {
      if (rest === undefined) return [{ path, access: isFolder ? 'hidden' : 'secret' }];
      // Seatbelt cannot show one file in place of another, and tools fail on settings that they cannot read.
      if (process.platform === 'darwin') return [];
      const source = mountedFile(rest);
      return [source ? { path, access: 'read-only', source } : { path, access: 'secret' }];
    }),
    ...rulesFor('read-only', shown),
  ];
}
