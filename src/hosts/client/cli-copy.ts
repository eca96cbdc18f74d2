import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

const KEEP_MS = 90 * 24 * 3_600_000;

/**
 * Copies the CLI bundle to its own folder under `storage`, and returns the copy's path. Runners start from the copy,
 * because updating the extension deletes the extension's folder while they may still be running.
 */
export async function copyCli(bundle: string, version: string, storage: string): Promise<string> {
  // The CLI loads the browser driver from its own folder.
  const names = ['browser.js', basename(bundle)];
  const files = await Promise.all(
    names.map(async (name) => ({ name, bytes: await readFile(join(dirname(bundle), name)) })),
  );
  const hash = files.reduce((sum, { bytes }) => sum.update(bytes), createHash('sha256')).digest('hex');
  const folder = join(storage, `${version}-${hash.slice(0, 12)}`);
  for (const { name, bytes } of files) {
    const present = await readFile(join(folder, name)).catch(() => undefined);
    if (present?.equals(bytes)) continue;
    await mkdir(folder, { recursive: true });
    // Without this file, Node would take the module type from a package.json further up, in the user's home.
    await writeFile(join(folder, 'package.json'), '{ "type": "commonjs" }\n');
    const partial = join(folder, `${randomUUID()}.partial`);
    await writeFile(partial, bytes);
    await rename(partial, join(folder, name));
  }
  await utimes(folder, new Date(), new Date());
  // Another window may be removing the same copies.
  await removeUnused(storage).catch(() => undefined);
  return join(folder, basename(bundle));
}

async function removeUnused(storage: string): Promise<void> {
  for (const name of await readdir(storage)) {
    const folder = join(storage, name);
    if (Date.now() - (await stat(folder)).mtimeMs > KEEP_MS) await rm(folder, { recursive: true, force: true });
  }
}
