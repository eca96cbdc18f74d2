import { createHash } from 'node:crypto';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { MissionStore } from './layout';

const Hashes = z.record(z.string(), z.array(z.string()));

/**
 * Tells what Longhaul wrote under `.agent/` from what a person did. It keeps each file's last two versions, since
 * a crash can come between noting one here and writing it. Losing it costs at worst a needless copy.
 */
export class WrittenFiles {
  private readonly path: string;
  private readonly hashes: z.infer<typeof Hashes>;

  constructor(store: MissionStore) {
    this.path = join(store.folder, 'written.json');
    try {
      this.hashes = Hashes.parse(JSON.parse(readFileSync(this.path, 'utf8')));
    } catch {
      this.hashes = {};
    }
  }

  /** Whether this text, or with none any text, was written under this name. */
  has(name: string, text?: string): boolean {
    const hashes = this.hashes[name] ?? [];
    return text === undefined ? hashes.length > 0 : hashes.includes(hashOf(text));
  }

  isLatest(name: string, text: string): boolean {
    return this.hashes[name]?.at(-1) === hashOf(text);
  }

  add(name: string, text: string): void {
    if (this.isLatest(name, text)) return;
    this.hashes[name] = [...(this.hashes[name] ?? []).slice(-1), hashOf(text)];
    writeFileSync(`${this.path}.new`, JSON.stringify(this.hashes));
    renameSync(`${this.path}.new`, this.path);
  }
}

/** A carriage return does not count, since git and editors add and drop them. */
function hashOf(text: string): string {
  return createHash('sha1').update(text.replace(/\r\n?/g, '\n')).digest('hex');
}
