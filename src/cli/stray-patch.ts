import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { fileAt, straysOf } from '../client/diffs';
import type { MissionView } from '../client/mission-view';

/** The changes outside the scope, from before each of them to the file as it is now. */
export async function strayPatch(view: Pick<MissionView, 'mission' | 'store' | 'workRoot'>): Promise<string> {
  const patches: string[] = [];
  for (const { path, before } of straysOf(view)) {
    const sides = [await fileAt(view, before, path), await readFile(join(view.workRoot, path)).catch(() => undefined)];
    const [old = '', now = ''] = sides.map((bytes) => Buffer.from(bytes ?? []).toString());
    const names = sides.map((bytes, index) => (bytes ? `${'ab'[index]}/${path}` : '/dev/null')) as [string, string];
    const options = { headerOptions: FILE_HEADERS_ONLY, timeout: 2000 };
    const patch = `${old}${now}`.includes('\0')
      ? undefined
      : createTwoFilesPatch(...names, old, now, undefined, undefined, options);
    patches.push(patch ?? `Files ${names.join(' and ')} differ\n`);
  }
  return patches.join('');
}
