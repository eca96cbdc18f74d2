import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { UserError } from '../../../../lib/user-error';
import { attempt } from '../../files/attempt';
import { contains } from '../../files/paths';
import { readSandboxSettings } from '../sandbox-settings';

/** Returns the folders that the owner lets commands write: those `named` for the mission, and those in their settings. */
export function writableFolders(root: string, named: string[] = []): string[] {
  const folders = [...named, ...readSandboxSettings(root).allowWrite].map(writableFolder);
  // The repository has its own rules, which a folder named here must not lift.
  const outside = [...new Set(folders)].filter((folder) => !contains(root, folder));
  // Only a folder that exists can be mounted, and a command could not create it.
  for (const folder of outside) attempt(() => mkdirSync(folder, { recursive: true }));
  return outside;
}

/** Returns the absolute path of a folder as the owner wrote it. Throws if it cannot be allowed. */
export function writableFolder(written: string): string {
  const path = /^~(\/|$)/.test(written) ? join(homedir(), written.slice(1)) : written;
  if (isAbsolute(path) && dirname(resolve(path)) !== resolve(path)) return resolve(path);
  throw new UserError(
    `Commands cannot be allowed to write ${JSON.stringify(written)}. Name one folder by its full path, such as ~/.pub-cache.`,
  );
}

/** Returns the folders in which an unknown outside agent may keep its login and its sessions. */
export function homeFolders(): string[] {
  const named = ['CONFIG', 'DATA', 'STATE'].flatMap((kind) => process.env[`XDG_${kind}_HOME`] || []);
  return [homedir(), ...named].filter((folder) => folder !== dirname(folder));
}
