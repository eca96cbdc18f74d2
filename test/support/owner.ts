import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sendCommand } from '../../src/hosts/client/send-command';
import { findMission } from '../../src/platform/store/layout';
import { git, scratchFolder, until } from './scratch';

/** Every file below a folder, with its mode and bytes, leaving out git's and Longhaul's own data. */
export function filesIn(root, folder = '') {
  const entries = readdirSync(join(root, folder)).filter((name) => !['.git', '.agent'].includes(name));
  return Object.fromEntries(
    entries.flatMap((name) => {
      const path = folder ? `${folder}/${name}` : name;
      const stats = lstatSync(join(root, path));
      if (stats.isDirectory()) return Object.entries(filesIn(root, path));
      if (stats.isSymbolicLink()) return [[path, `link to ${readlinkSync(join(root, path))}`]];
      return [[path, `${(stats.mode & 0o777).toString(8)} ${readFileSync(join(root, path), 'latin1')}`]];
    }),
  );
}

/** What belongs to the owner in git. The index is compared by its bytes. */
export function gitStateOf(root) {
  return {
    head: readFileSync(join(root, '.git/HEAD'), 'utf8'),
    refs: git(root, 'for-each-ref'),
    stash: git(root, 'stash', 'list'),
    index: createHash('sha1')
      .update(readFileSync(join(root, '.git/index')))
      .digest('hex'),
  };
}

/** Sends what the editor would, over the runner's socket. */
export function asEditor(root, command) {
  return sendCommand(findMission(join(root, '.git'), undefined), command);
}

/** A shell command that says when it has begun, and then waits to be let go. */
export function heldCommand() {
  const folder = scratchFolder();
  return {
    command: `touch ${folder}/begun; until [ -e ${folder}/go ]; do sleep 0.02; done`,
    begun: () => until(() => existsSync(join(folder, 'begun')), 'the command to begin'),
    release: () => writeFileSync(join(folder, 'go'), ''),
  };
}
