import { stripVTControlCharacters } from 'node:util';
import { decodeMixed } from '../files/encoding';
import { LONGEST_KEY, type Mask } from '../secrets';

const KEPT_BYTES = 1_000_000;

/** Collects a command's output in constant memory, by keeping only the first and the last megabyte. */
export class Output {
  private readonly head = Buffer.allocUnsafe(KEPT_BYTES);
  /** A ring buffer. */
  private readonly tail = Buffer.allocUnsafe(KEPT_BYTES);
  private total = 0;

  add(chunk: Buffer): void {
    for (let taken = 0; taken < chunk.length;) {
      const copied = chunk.copy(this.total < KEPT_BYTES ? this.head : this.tail, this.total % KEPT_BYTES, taken);
      taken += copied;
      this.total += copied;
    }
  }

  async text(mask: Mask): Promise<string> {
    const { head, tail, total } = this;
    const clean = async (bytes: Buffer): Promise<string> => mask(await readable(bytes));
    if (total <= KEPT_BYTES) return clean(head.subarray(0, total));
    if (total <= 2 * KEPT_BYTES) return clean(Buffer.concat([head, tail], total));

    const seam = total % KEPT_BYTES;
    const last = Buffer.concat([tail.subarray(seam), tail.subarray(0, seam)]);
    const start = (await clean(head.subarray(0, characterStart(head, KEPT_BYTES - 4)))).slice(0, -LONGEST_KEY);
    const end = (await clean(last.subarray(characterStart(last, 0)))).slice(LONGEST_KEY);
    return `${start}\n[about ${total - 2 * (KEPT_BYTES - LONGEST_KEY)} bytes of output left out]\n${end}`;
  }
}

/** Decodes output and strips colours and control characters. A redrawn line (a progress bar) keeps its last state. */
export async function readable(bytes: Buffer): Promise<string> {
  const lastState = (line: string): string => line.split('\r').findLast(Boolean) ?? '';
  const stripped = stripVTControlCharacters(await decodeMixed(bytes));
  const settled = stripped.includes('\r') ? stripped.split('\n').map(lastState).join('\n') : stripped;
  return settled.replace(/[^\P{Cc}\n\t]/gu, '');
}

/** Returns the first offset at or after `from` that is not inside a UTF-8 character. */
export function characterStart(bytes: Buffer, from: number): number {
  let offset = from;
  while (offset < from + 3 && ((bytes[offset] ?? 0) & 0xc0) === 0x80) offset++;
  return offset;
}
