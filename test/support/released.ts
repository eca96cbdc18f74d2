import assert from 'node:assert/strict';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { scratchFolder, writeFiles } from './scratch';

export const RELEASED = join(__dirname, '../fixtures/0.1.0');

/** Reads a compressed fixture. The folder that it was recorded in becomes `folder`. */
export function readReleased(name: string, folder: string) {
  const text = gunzipSync(readFileSync(join(RELEASED, name))).toString();
  return JSON.parse(text.replaceAll('{{folder}}', folder.replaceAll('\\', '/')));
}

/** Unpacks a repository as 0.1.0 left it. `printed` has what that version's commands printed there with `--json`. */
export function releasedRepository(name: string) {
  const folder = scratchFolder();
  const { printed, folders, text, binary } = readReleased(`repositories/${name}.json.gz`, folder);
  for (const path of folders) mkdirSync(join(folder, path), { recursive: true });
  writeFiles(folder, text);
  for (const [path, bytes] of Object.entries<string>(binary))
    writeFiles(folder, { [path]: Buffer.from(bytes, 'base64') });
  return { root: join(folder, 'repository'), env: { XDG_DATA_HOME: join(folder, 'data') }, printed };
}

/** Like `deepEqual`, but a later version may add fields, and may word a `reason` differently. */
export function assertSameAsReleased(actual: unknown, expected: unknown, where = 'output'): void {
  assert.deepEqual({ [where]: comparable(actual, expected) }, { [where]: expected });
}

function comparable(actual, expected) {
  if (Array.isArray(actual)) return actual.map((each, index) => comparable(each, expected?.[index]));
  if (!actual || !expected || typeof actual !== 'object' || typeof expected !== 'object') return actual;
  return Object.fromEntries(
    Object.entries(expected).map(([key, value]) => {
      const isReworded = key === 'reason' && value && actual.reason;
      return [key, isReworded ? value : comparable(actual[key], value)];
    }),
  );
}
