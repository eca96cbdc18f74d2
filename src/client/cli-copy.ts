import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const KEEP_MS = 90 * 24 * 3_600_000;

/**
 * Copies the CLI bundle to a folder of its own under `storage`, and gives the copy's path. An update removes the
 * extension's folder, and must not take a living runner's program with it.
 */
export async function copyCli(bundle: string, version: string, storage: string): Promise<string> {
  const bytes = await readFile(bundle);
  const folder = join(storage, `${version}-${createHash('sha256').update(bytes).digest('hex').slice(0, 12)}`);
  const script = join(folder, 'cli.js');
  const present = await readFile(script).catch(() => undefined);
  if (!present?.equals(bytes)) {
    await mkdir(folder, { recursive: true });
    // Node would otherwise go by a package.json further up, in the user's home.
    await writeFile(join(folder, 'package.json'), '{ "type": "commonjs" }\n');
    const partial = join(folder, `${randomUUID()}.partial`);
    await writeFile(partial, bytes);
    await rename(partial, script);
  }
  await utimes(folder, new Date(), new Date());
  // Another window may be clearing the same copies.
  await removeUnused(storage).catch(() => undefined);
  return script;
}

async function removeUnused(storage: string): Promise<void> {
  for (const name of await readdir(storage)) {
    const folder = join(storage, name);
    if (Date.now() - (await stat(folder)).mtimeMs > KEEP_MS) await rm(folder, { recursive: true, force: true });
  }
}
