import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { UserError } from '../../lib/user-error';

export interface Line {
  number: number;
  value: unknown;
}

/** Reads a JSON Lines file incrementally. An invalid last line is left unread, as it is torn or still being written. */
export class LineReader {
  wholeBytes = 0;
  private linesRead = 0;
  /** Bytes that were read from disk but not parsed, because the last call reached its limit. */
  private rest: Buffer | undefined;

  /** `remedy` completes the error for a damaged file, by telling the owner how to go on without it. */
  constructor(
    readonly path: string,
    private readonly remedy = 'start a new mission',
  ) {}

  read(most = Infinity): Line[] {
    return this.map((line) => line, most);
  }

  /** Passes each new line to `take` as soon as it is parsed, so that a long file is never in memory twice. */
  map<Result>(take: (line: Line) => Result, most = Infinity): Result[] {
    const bytes = this.rest ?? this.unread();
    this.rest = undefined;
    const results: Result[] = [];
    let [start, linesRead] = [0, this.linesRead];
    while (start < bytes.length && results.length < most) {
      const newline = bytes.indexOf(0x0a, start);
      const end = newline < 0 ? bytes.length : newline + 1;
      const text = bytes.toString('utf8', start, end).trim();
      let value: unknown;
      try {
        if (text) value = JSON.parse(text);
      } catch {
        if (bytes.toString('utf8', end).trim() === '') break;
        throw this.damage(linesRead + 1, 'the line is not valid JSON');
      }
      if (text) results.push(take({ number: linesRead + 1, value }));
      if (newline >= 0) linesRead++;
      start = end;
    }
    this.linesRead = linesRead;
    this.wholeBytes += start;
    if (results.length === most && start < bytes.length) this.rest = bytes.subarray(start);
    return results;
  }

  damage(line: number, what: string): UserError {
    return new UserError(
      `${this.path}:${line}: this record is damaged: ${what}. Nothing was changed. Restore the file from a backup, ` +
        `or move it away and ${this.remedy}.`,
    );
  }

  private unread(): Buffer {
    const file = openSync(this.path, 'r');
    try {
      const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - this.wholeBytes));
      return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, this.wholeBytes));
    } finally {
      closeSync(file);
    }
  }
}
