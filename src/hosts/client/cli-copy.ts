import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

const KEEP_MS = 90 * 24 * 3_600_000;

/**
 * Copies the CLI bundle to a folder of its own under `storage`, and gives the copy's path. An update removes the
 * extension's folder, and must not take a living runner's program with it.
 */
export async function copyCli(bundle: string, version: string, storage: string): Promise<string> {
  // The CLI finds the browser's driver beside itself.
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
    // Node would otherwise go by a package.json further up, in the user's home.
    await writeFile(join(folder, 'package.json'), '{ "type": "commonjs" }\n');
    const partial = join(folder, `${randomUUID()}.partial`);
    await writeFile(partial, bytes);
    await rename(partial, join(folder, name));
  }
  await utimes(folder, new Date(), new Date());
  // Another window may be clearing the same copies.
  await removeUnused(storage).catch(() => undefined);
  return join(folder, basename(bundle));
}

async function removeUnused(storage: string): Promise<void> {
  for (const name of await readdir(storage)) {
    const folder = join(storage, name);
    if (Date.now() - (await stat(folder)).mtimeMs > KEEP_MS) await rm(folder, { recursive: true, force: true });
  }
}
