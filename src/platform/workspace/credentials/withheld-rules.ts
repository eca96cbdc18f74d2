import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { socketFolders } from '../../../core/socket-folders';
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
  const user = process.getuid?.();
  const sockets = [...new Set(socketFolders(tmpdir(), user))];
  // Only a folder that exists can be hidden, and another mission may make one of these while the command runs.
  for (const folder of sockets) attempt(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  // A command must not be able to create the settings that say what commands may do.
  if (writable.some((folder) => contains(folder, settingsFolder())))
    attempt(() => mkdirSync(settingsFolder(), { recursive: true }));
  // A dotfile manager keeps the settings elsewhere, and links each file into the folder.
  const linked = linksIn(settingsFolder());
  const own = sockets.find((folder) => attempt(() => lstatSync(folder).uid) === user);
  return [
    ...rulesFor('hidden', [...sockets, settingsFolder()]),
    ...rulesFor('secret', linked.filter(isFile)),
    ...places.flatMap(({ path, isFolder, rest }): Rule[] => {
      if (rest === undefined) return [{ path, access: isFolder ? 'hidden' : 'secret' }];
      // Seatbelt cannot show one file in place of another, and tools fail on settings that they cannot read.
      if (process.platform === 'darwin') return [];
      const source = own && copyIn(own, rest);
      return [source ? { path, access: 'read-only', source } : { path, access: 'secret' }];
    }),
    ...rulesFor('read-only', shown),
  ];
}

/** Returns a file with this text. It is named after the text and appears whole, so that missions can share it. */
function copyIn(folder: string, text: string): string | undefined {
  const file = join(folder, `settings-${createHash('sha256').update(text).digest('hex').slice(0, 32)}`);
  if (existsSync(file)) return file;
  return attempt(() => {
    writeFileSync(`${file}.${process.pid}`, text, { encoding: 'latin1', mode: 0o600 });
    renameSync(`${file}.${process.pid}`, file);
    return file;
  });
}
