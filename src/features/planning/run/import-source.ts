import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { isPlanFile, type Destination, destinationOf } from '../model/files/import';
import { nameOf } from './plan-input';

const FACTORY = '.factory';
const MAX_ENTRIES = 500;

export interface Found {
  path: string;
  /** Relative to its folder, with a slash at the end if it is a folder. */
  name: string;
  use: Destination;
}

/** Lists the files of the mission to import from `path`, its own before shared ones, each with its destination. */
export function findImport(root: string, path: string): Found[] {
  if (!existsSync(path)) throw new UserError(`${nameOf(path)} does not exist.`);
  if (!statSync(path).isDirectory())
    throw new UserError(`${nameOf(path)} is a file. Name its folder, or start from it with "longhaul run --goal".`);
  const folder = missionFolder(root, realpathSync(path));
  if (dirname(folder) === join(root, '.agent', 'missions'))
    throw new UserError(
      `${nameOf(folder)} is a mission already. Carry it on with: longhaul resume ${basename(folder)}`,
    );
  // Factory keeps a mission's plan in a folder of its own, and the commands and the library in the repository.
  const shared = join(folder.split(/[\\/]/).includes(FACTORY) ? root : folder, FACTORY);
  const found = [...new Set([folder, shared])].flatMap(entriesIn);
  return found.flatMap((each) => {
    if ('mission' in each.use)
      return dirname(each.path) === folder ? each : { ...each, use: { why: 'it belongs to another mission' } };
    // If the plan is in the repository's root, skip the unrelated files beside it.
    return dirname(each.path) === root && !/^(services|validation-state)\./.test(each.name) ? [] : each;
  });
}

/**
 * Returns `folder` if it holds a plan, or else the only nearby folder that does. Throws if there is not exactly one.
 */
function missionFolder(root: string, folder: string): string {
  const hasPlan = (each: string): boolean => namesIn(each).some(isPlanFile);
  if (hasPlan(folder)) return folder;
  const near = [join(folder, FACTORY), join(folder, '.agent'), ...(folder === join(root, FACTORY) ? [root] : [])];
  const lists = [folder, join(folder, 'missions'), join(folder, FACTORY, 'missions')].filter(
    (each) => basename(each) === 'missions',
  );
  const missions = [...near, ...lists.flatMap((list) => namesIn(list).map((name) => join(list, name)))].filter(hasPlan);
  if (missions.length > 1)
    throw new UserError(
      `${nameOf(folder)} holds several missions. Name one:\n${someOf(missions.map(nameOf), 20, '\n')}`,
    );
  if (missions[0]) return missions[0];
  throw new UserError(
    `${nameOf(folder)} has no GOAL.md, mission.md, validation-contract.md or features.json. ` +
      'Factory keeps those in ~/.factory/missions/, in a folder for each mission: name that one.',
  );
}

/** Lists a folder's entries without following symbolic links, since the folder is untrusted. */
function entriesIn(folder: string): Found[] {
  const paths = namesIn(folder).flatMap((name) => {
    const inner = name === 'library' ? namesIn(join(folder, name)) : [];
    return inner.length > 0 ? inner.map((each) => join(folder, name, each)) : join(folder, name);
  });
  if (paths.length > MAX_ENTRIES)
    throw new UserError(`${nameOf(folder)} has over ${MAX_ENTRIES} entries. Copy the mission's files to a new folder.`);
  return paths.map((path) => {
    const stats = lstatSync(path);
    const name = relative(folder, path).replaceAll('\\', '/') + (stats.isDirectory() ? '/' : '');
    return {
      path,
      name,
      use: stats.isFile() || stats.isDirectory() ? destinationOf(name) : { why: 'it is not a plain file' },
    };
  });
}

function namesIn(folder: string): string[] {
  return existsSync(folder) && lstatSync(folder).isDirectory() ? readdirSync(folder).sort() : [];
}
