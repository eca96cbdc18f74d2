import { UNKNOWN } from './words';

/** Where a command runs. Both are absolute paths with forward slashes. */
export interface Place {
  root: string;
  folder: string;
}

export const HOME = '/home/<owner>';
export const UNNAMED_ROOT = '/<projects>/<repository>';
export const SOMEWHERE = `/${UNKNOWN}`;

const LONGEST_FOLDER = 400;
const TEMPORARY = /^(\/private)?(\/tmp|\/var\/tmp|\/var\/folders|\/dev\/shm)(\/|$)/;
const HOME_OR_ABOVE = /^(\/[a-z])?(\/(home|users)(\/[^/]+)?|\/root)?$/i;

/** The absolute path, in which the file system's root is the empty string and `C:\` is `/c`. */
export function pathOf(folder: string, written: string): string {
  const slashed = written
    .replaceAll('\\', '/')
    .replace(/^([a-z]):\//i, (_, drive: string) => `/${drive.toLowerCase()}/`);
  const base = folder.length > LONGEST_FOLDER ? SOMEWHERE : folder;
  const names: string[] = [];
  for (const name of (slashed.startsWith('/') || slashed.startsWith(UNKNOWN) ? slashed : `${base}/${slashed}`).split(
    '/',
  )) {
    if (name === '..' && !names.at(-1)?.includes(UNKNOWN)) names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return names.map((name) => `/${name}`).join('');
}

/** Whether the path is clearly in a temporary folder, and no part of the repository. */
export function isScratch({ root, folder }: Place, written: string): boolean {
  const path = pathOf(folder, written);
  return TEMPORARY.test(path) && !holds(root, path);
}

export function isGitData(place: Place, written: string): boolean {
  return (
    /\/\.(git|(g|gi|git|\[[!^]\.\]|\?\??)?\*)(\/|$)/i.test(pathOf(place.folder, written)) && !isScratch(place, written)
  );
}

/** Whether removing the path takes the repository or a home folder with it, or all that is in one. */
export function isVital({ root, folder }: Place, written: string): boolean {
  const path = pathOf(folder, written).replace(/\/\*\*?$/, '');
  return holds(path, root) || HOME_OR_ABOVE.test(path);
}

function holds(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
