import {
  appendFileSync,
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';

/** Appends to a file of one JSON value a line. Only the holder of its lock may make one. */
export class LineWriter {
  /** Where a torn last record was moved to, if there was one. */
  readonly setAside: string | undefined;
  private readonly file: number;
  private size: number;

  /** Makes the file with these first records, all of them or none. */
  static create(path: string, records: unknown[]): void {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.new`, records.map(lineOf).join(''), { flush: true });
    renameSync(`${path}.new`, path);
  }

  /** `wholeBytes` is where a reader found the last whole record to end. */
  constructor(
    private readonly path: string,
    wholeBytes: number,
  ) {
    this.file = openSync(path, 'r+');
    this.size = wholeBytes;
    this.setAside = this.moveTail('torn');
    if (this.bytesFrom(wholeBytes - 1)[0] !== 0x0a) this.write('\n');
  }

  /** Any record survives the end of this process. A `durable` one survives a power cut too. */
  append(record: unknown, { durable }: { durable: boolean }): void {
    // Nobody else may append, so what an unconfined command put there is no record.
    this.moveTail('foreign');
    this.write(lineOf(record));
    if (durable) fdatasyncSync(this.file);
  }

  close(): void {
    closeSync(this.file);
  }

  /** Moves whatever follows the last whole record into a file of its own, and gives its path. */
  private moveTail(kind: string): string | undefined {
    const tail = this.bytesFrom(this.size);
    if (tail.length === 0) return undefined;
    const path = `${this.path}.${kind}-${Date.now()}`;
    appendFileSync(path, tail, { flush: true });
    ftruncateSync(this.file, this.size);
    return path;
  }

  private write(text: string): void {
    const bytes = Buffer.from(text);
    try {
      for (let done = 0; done < bytes.length;) {
        done += writeSync(this.file, bytes, done, bytes.length - done, this.size + done);
      }
    } catch (error) {
      // Half a line, left by a full disk, would become damage in the middle with the next record.
      ftruncateSync(this.file, this.size);
      throw error;
    }
    this.size += bytes.length;
  }

  private bytesFrom(position: number): Buffer {
    const bytes = Buffer.alloc(Math.max(0, fstatSync(this.file).size - position));
    readSync(this.file, bytes, 0, bytes.length, position);
    return bytes;
  }
}

function lineOf(record: unknown): string {
  return `${JSON.stringify(record)}\n`;
}
