import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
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
  private readonly exposure: string;
  private readonly hashes: z.infer<typeof Hashes>;

  constructor(store: MissionStore) {
    this.path = join(store.folder, 'written.json');
    this.exposure = join(store.folder, 'exposed');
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
    this.save(name, [...(this.hashes[name] ?? []).slice(-1), hashOf(text)]);
  }

  forgetEarlier(name: string): void {
    const hashes = this.hashes[name] ?? [];
    if (hashes.length > 1) this.save(name, hashes.slice(-1));
  }

  /** When commands that can reach the files began to run, until what they did to them has been looked at. */
  get exposedSince(): number | undefined {
    return existsSync(this.exposure) ? Number(readFileSync(this.exposure, 'utf8')) : undefined;
  }

  set exposedSince(time: number | undefined) {
    if (time === undefined) rmSync(this.exposure, { force: true });
    else writeFileSync(this.exposure, String(time));
  }

  private save(name: string, hashes: string[]): void {
    this.hashes[name] = hashes;
    writeFileSync(`${this.path}.new`, JSON.stringify(this.hashes));
    renameSync(`${this.path}.new`, this.path);
  }
}

/** A carriage return does not count, since git and editors add and drop them. */
export function hashOf(text: string): string {
  return createHash('sha1').update(text.replace(/\r\n?/g, '\n')).digest('hex');
}
