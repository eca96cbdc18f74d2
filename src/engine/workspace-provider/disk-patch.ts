import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { readSnapshotFile } from '../../platform/workspace/snapshots/snapshot-reader';

/** Returns a patch of these files, from each one's snapshot `before` to what is on disk now. */
export async function patchToDisk(
  snapshotDir: string,
  root: string,
  files: { path: string; before: string }[],
): Promise<string> {
  const patches: string[] = [];
  for (const { path, before } of files) {
    const sides = [
      await readSnapshotFile(snapshotDir, before, path),
      await readFile(join(root, path)).catch(() => undefined),
    ];
    const [old = '', now = ''] = sides.map((bytes) => Buffer.from(bytes ?? []).toString());
    if (old === now && (sides[0] === undefined) === (sides[1] === undefined)) continue;
    const names = sides.map((bytes, index) => (bytes ? `${'ab'[index]}/${path}` : '/dev/null')) as [string, string];
    const options = { headerOptions: FILE_HEADERS_ONLY, timeout: 2000 };
    const patch = `${old}${now}`.includes('\0')
      ? undefined
      : createTwoFilesPatch(...names, old, now, undefined, undefined, options);
    patches.push(patch ?? `Files ${names.join(' and ')} differ\n`);
  }
  return patches.join('');
}
