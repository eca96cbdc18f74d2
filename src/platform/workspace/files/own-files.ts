import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readBytes, writeBytes } from './bytes';

/** Writes Longhaul's own files, and remembers each write so that it can tell when someone else has changed one. */
export class OwnFiles {
  private readonly written = new Map<string, { size: number; hash: string }>();

  constructor(private readonly root: string) {}

  async write(path: string, bytes: Uint8Array): Promise<void> {
    await writeBytes(this.root, path, bytes);
    this.written.set(path, { size: bytes.length, hash: hashOf(bytes) });
  }

  async remove(path: string): Promise<void> {
    await rm(join(this.root, path), { force: true });
    this.written.delete(path);
  }

  async among(paths: string[]): Promise<string[]> {
    const own: string[] = [];
    for (const path of paths) {
      const last = this.written.get(path);
      const bytes = last && (await readBytes(this.root, path, last.size).catch(() => undefined));
      if (bytes && hashOf(bytes) === last.hash) own.push(path);
    }
    return own;
  }
}

function hashOf(bytes: Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}
