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

/** Appends to a JSON Lines file. Only the holder of the file's lock may create a writer. */
export class LineWriter {
  /** The file to which a torn last record was moved, if there was one. */
  readonly tornRecordFile: string | undefined;
  private readonly file: number;
  private size: number;

  /** Creates the file atomically with these first records. */
  static create(path: string, records: unknown[]): void {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.new`, records.map(lineOf).join(''), { flush: true });
    renameSync(`${path}.new`, path);
  }

  /** `wholeBytes` is the offset at which a `LineReader` found the last complete record to end. */
  constructor(
    private readonly path: string,
    wholeBytes: number,
  ) {
    this.file = openSync(path, 'r+');
    this.size = wholeBytes;
    this.tornRecordFile = this.moveTail('torn');
    if (this.bytesFrom(wholeBytes - 1)[0] !== 0x0a) this.write('\n');
  }

  /** Appends a record, which survives a crash of this process. A `durable` one also survives a power cut. */
  append(record: unknown, { durable }: { durable: boolean }): void {
    // Only this writer may append, so anything else at the end (from an unsandboxed command) is moved away.
    this.moveTail('foreign');
    this.write(lineOf(record));
    if (durable) fdatasyncSync(this.file);
  }

  close(): void {
    closeSync(this.file);
  }

  /** Moves whatever follows the last complete record into a separate file, and returns that file's path. */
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
      // A partial line, as a full disk leaves, is removed. The next record would turn it into damage in mid-file.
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
