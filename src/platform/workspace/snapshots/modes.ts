import { appendFileSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { textOrEmpty } from '../files/attempt';
import { draftName } from '../files/bytes';
import { foldersOf } from '../files/paths';
import { inputOf, lstatOf, type RawPath } from '../files/raw-paths';
import type { Archive } from './archive';

/** Used in place of a content id when the path is a folder. */
export const FOLDER = '-';

/**
 * Records the permissions of stored files and their folders where they differ from the default. Git keeps only the
 * executable bit, so without this record a private file would be restored as readable by everybody.
 */
export class PermissionLog {
  private readonly file: string;
  private noted?: Map<string, number>;
  private defaults?: number;

  constructor(private readonly archive: Archive) {
    this.file = join(archive.dir, 'modes');
  }

  isUsual(found: Stats): boolean {
    const isExecutable = found.isDirectory() || (found.mode & 0o100) !== 0;
    return process.platform === 'win32' || found.isSymbolicLink() || bitsOf(found) === this.usual(isExecutable);
  }

  /** Returns the permissions that a new file or folder gets by default. */
  usual(isExecutable: boolean): number {
    this.defaults ??= this.probe();
    return this.defaults & (isExecutable ? 0o777 : 0o666);
  }

  /** Records unusual permissions. `id` is the id of the file's content, or `FOLDER`. */
  note(path: RawPath, id: string, found: Stats): void {
    if (this.isUsual(found) || this.of(path, id) === bitsOf(found)) return;
    appendFileSync(this.file, inputOf([`${bitsOf(found).toString(8)} ${id} ${path}`]));
    this.noted?.set(`${id} ${path}`, bitsOf(found));
  }

  /** Records the permissions of the folders above these files. */
  noteFolders(root: string, paths: RawPath[]): void {
    for (const folder of foldersOf(paths)) {
      const found = lstatOf(root, folder);
      if (found?.isDirectory()) this.note(folder, FOLDER, found);
    }
  }

  of(path: RawPath, id: string): number | undefined {
    this.noted ??= new Map(
      [...textOrEmpty(this.file, 'latin1').matchAll(/(\d+) ([^\0]+)\0/g)].map(([, bits = '', key = '']) => [
        key,
        parseInt(bits, 8),
      ]),
    );
    return this.noted.get(`${id} ${path}`);
  }

  /**
   * Finds the default permissions by creating a file. Reading the umask is deprecated, since Node must set it to do so.
   */
  private probe(): number {
    const file = join(this.archive.dir, draftName());
    writeFileSync(file, '', { mode: 0o777 });
    const bits = bitsOf(statSync(file));
    rmSync(file);
    return bits;
  }
}

export function bitsOf({ mode }: Stats): number {
  return mode & 0o7777;
}
