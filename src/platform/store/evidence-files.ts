import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { evidenceFile, type EvidenceKind, type MissionStore } from './layout';

const MEGABYTE = 1 << 20;
/** The most that is stored of one command's output. */
const CAP_BYTES = 64 * MEGABYTE;

export function saveEvidence(store: MissionStore, id: string, kind: EvidenceKind, content: string | Uint8Array): void {
  mkdirSync(store.evidence, { recursive: true });
  writeFileSync(evidenceFile(store, id, kind), content, { flush: kind === 'patch' });
}

/** Stores the in-toto statement of a validation's experiments, so that it survives a power cut. */
export function saveStatement(store: MissionStore, validation: string, json: string): void {
  mkdirSync(store.evidence, { recursive: true });
  writeFileSync(evidenceFile(store, validation, 'json'), json, { flush: true });
}

/** Returns undefined for a validation that has no statement, such as one that 0.1.0 ran. */
export function statementOf(store: MissionStore, validation: string): string | undefined {
  const path = evidenceFile(store, validation, 'json');
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

export function screenshotOf(store: MissionStore, id: string): Uint8Array | undefined {
  const path = evidenceFile(store, id, 'png');
  return existsSync(path) ? readFileSync(path) : undefined;
}

/** Reads a command's stored output. Output over 2 MB is cut to its first and last megabyte. */
export function outputOf(store: MissionStore, id: string): string {
  const path = evidenceFile(store, id);
  if (!existsSync(path)) return '(The stored output is gone.)';
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const read = (from: number, length: number): string => {
      const bytes = Buffer.allocUnsafe(length);
      return textOf(bytes.subarray(0, readSync(file, bytes, 0, length, from)));
    };
    if (size <= 2 * MEGABYTE) return read(0, size);
    const gap = `[${size - 2 * MEGABYTE} bytes left out here are stored in ${id}]`;
    return `${read(0, MEGABYTE)}\n${gap}\n${read(size - MEGABYTE, MEGABYTE)}`;
  } finally {
    closeSync(file);
  }
}

/** Stores a command's output as it arrives. Over the cap, it keeps the start and the most recent megabyte. */
export class OutputFile {
  private readonly path: string;
  private written = 0;
  private beyond = 0;
  private tail: Buffer[] = [];
  private tailBytes = 0;

  constructor(
    store: MissionStore,
    id: string,
    private readonly capBytes = CAP_BYTES,
  ) {
    this.path = evidenceFile(store, id);
    saveEvidence(store, id, 'txt', '');
  }

  add(text: string): void {
    const bytes = Buffer.from(text);
    if (bytes.length === 0) return;
    if (this.beyond === 0 && this.written + bytes.length <= this.capBytes - MEGABYTE) {
      writeFileSync(this.path, bytes, { flag: 'a' });
      this.written += bytes.length;
      return;
    }
    this.beyond += bytes.length;
    this.tail.push(bytes);
    this.tailBytes += bytes.length;
    while (this.tailBytes > MEGABYTE && this.tail.length > 1) this.tailBytes -= this.tail.shift()?.length ?? 0;
  }

  /** Writes the most recent output to the file. It is needed only over the cap, where `add` buffers in memory. */
  flush(): void {
    if (this.beyond === 0) return;
    const lost = this.beyond - this.tailBytes;
    const gap =
      lost > 0 ? `\n[${lost} bytes of output are not stored: the limit is ${this.capBytes / MEGABYTE} MB]\n` : '';
    truncateSync(this.path, this.written);
    writeFileSync(this.path, Buffer.concat([Buffer.from(gap), ...this.tail]), { flag: 'a' });
  }
}

/** Decodes bytes, dropping a partial character at either end. */
function textOf(bytes: Buffer): string {
  return bytes.toString().replace(/^\uFFFD{1,3}|\uFFFD$/g, '');
}
