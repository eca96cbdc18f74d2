import { UNKNOWN } from './words';

/** The repository root and a command's working directory, both as absolute paths with forward slashes. */
export interface Place {
  root: string;
  folder: string;
}

/** Placeholders for folders whose real paths the command line does not show. */
export const HOME = '/home/<owner>';
export const UNNAMED_ROOT = '/<projects>/<repository>';
export const UNKNOWN_FOLDER = `/${UNKNOWN}`;

const LONGEST_FOLDER = 400;
const TEMPORARY = /^(\/private)?(\/tmp|\/var\/tmp|\/var\/folders|\/dev\/shm)(\/|$)/;
const HOME_OR_ABOVE = /^(\/[a-z])?(\/(home|users)(\/[^/]+)?|\/root)?$/i;

/** Resolves `written` against `folder`. In the result, the file system root is the empty string and `C:\` is `/c`. */
export function pathOf(folder: string, written: string): string {
  const slashed = written
    .replaceAll('\\', '/')
    .replace(/^([a-z]):\//i, (_, drive: string) => `/${drive.toLowerCase()}/`);
  const base = folder.length > LONGEST_FOLDER ? UNKNOWN_FOLDER : folder;
  const names: string[] = [];
  for (const name of (slashed.startsWith('/') || slashed.startsWith(UNKNOWN) ? slashed : `${base}/${slashed}`).split(
    '/',
  )) {
    if (name === '..' && !names.at(-1)?.includes(UNKNOWN)) names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return names.map((name) => `/${name}`).join('');
}

/** True if the path is certainly in a temporary folder and outside the repository. */
export function isTemporary({ root, folder }: Place, written: string): boolean {
  const path = pathOf(folder, written);
  return TEMPORARY.test(path) && !contains(root, path);
}

/** True if the path is in a `.git` folder, or is a glob that could match one, outside temporary folders. */
export function isGitData(place: Place, written: string): boolean {
  return (
    /\/\.(git|(g|gi|git|\[[!^]\.\]|\?\??)?\*)(\/|$)/i.test(pathOf(place.folder, written)) &&
    !isTemporary(place, written)
  );
}

/** True if removing the path would remove the repository or a home folder, or everything in one. */
export function coversRepoOrHome({ root, folder }: Place, written: string): boolean {
  const path = pathOf(folder, written).replace(/\/\*\*?$/, '');
  return contains(path, root) || HOME_OR_ABOVE.test(path);
}

function contains(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
