import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readJsonFile } from '../workspace/files/attempt';
import type { MissionStore } from './layout';

const Hashes = z.record(z.string(), z.array(z.string()));

/**
 * Tells Longhaul's writes under `.agent/` from a person's, by hash. It keeps each file's last two versions, since a
 * crash can come between recording one and writing it. If this record is lost, the worst result is a needless backup.
 */
export class WrittenFiles {
  private readonly path: string;
  private readonly exposure: string;
  private readonly hashes: z.infer<typeof Hashes>;

  constructor(store: MissionStore) {
    this.path = join(store.folder, 'written.json');
    this.exposure = join(store.folder, 'exposed');
    this.hashes = readJsonFile(Hashes, this.path) ?? {};
  }

  /** Whether Longhaul wrote this text to the file or, without `text`, whether it ever wrote the file. */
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

  /** When commands that can change these files began to run. It is cleared once their changes have been checked. */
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

/** Hashes text with normalized line endings, since git and editors convert them. */
export function hashOf(text: string): string {
  return createHash('sha1').update(text.replace(/\r\n?/g, '\n')).digest('hex');
}
