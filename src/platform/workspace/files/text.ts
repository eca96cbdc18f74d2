import { UserError } from '../../../lib/user-error';
import { type Mask, MASKED } from '../secrets';
import type { TextChange } from '../workspace';
import { refuseElision } from './elision';
import { type Decoded, decodeFile, firstUnencodable } from './encoding';
import { linesOf, withEndingsOf } from './line-endings';
import { missing } from './missing';
import { replaceOnce } from './replace';
import type { Source } from './source';

export const MAX_TEXT_BYTES = 10_000_000;

export async function readLines(
  source: Source,
  path: string,
  { offset, limit }: { offset: number; limit: number },
  mask: Mask,
): Promise<{ lines: string[]; totalLines: number }> {
  const isFolder = (await source.kindOf(path)) === 'folder';
  const lines = isFolder ? await folderLines(source, path) : linesOf((await existingText(source, path)).text);
  const start = Math.max(offset, 1) - 1;
  return { lines: lines.slice(start, start + limit).map(mask), totalLines: lines.length };
}

/** Returns the file's bytes after the change, and the line where the change begins. Writes nothing. */
export async function changedText(
  source: Source,
  path: string,
  change: TextChange,
  mask: Mask,
): Promise<{ bytes: Buffer; line: number }> {
  if (change.old === undefined) return { bytes: await rewritten(source, path, change.new, mask), line: 1 };
  const file = await existingText(source, path);
  const { text, line } = replaceOnce({ path, text: file.text }, { old: change.old, new: change.new }, mask);
  refuseElision(path, file.text, text);
  return { bytes: encoded(path, { ...file, text }), line };
}

async function rewritten(source: Source, path: string, content: string, mask: Mask): Promise<Buffer> {
  const file = await readText(source, path);
  if (!file) return Buffer.from(content);
  if (content.includes(MASKED) && mask(file.text) !== file.text) {
    throw new UserError(`${path} holds a key, shown as ${MASKED}, which this write would destroy. Edit around it.`);
  }
  refuseElision(path, file.text, content);
  const text = file.bom.length > 0 ? content.replace(/^\uFEFF/, '') : content;
  return encoded(path, { ...file, text: file.text.includes('\n') ? withEndingsOf(file.text, text, '\n') : text });
}

/** Returns undefined if there is no such file. Throws if the file is binary. */
export async function readText(source: Source, path: string): Promise<Decoded | undefined> {
  const bytes = await source.bytes(path, MAX_TEXT_BYTES);
  if (!bytes) return undefined;
  const file = await decodeFile(bytes);
  if (!file) throw new UserError(`${path} is a binary file of ${bytes.length} bytes. Use a command to handle it.`);
  return file;
}

async function existingText(source: Source, path: string): Promise<Decoded> {
  const file = await readText(source, path);
  if (!file) throw await missing(source, path);
  return file;
}

async function folderLines(source: Source, path: string): Promise<string[]> {
  const entries = await source.entries(path);
  return entries.filter(({ name }) => name !== '.git').map((entry) => entry.name + (entry.isFolder ? '/' : ''));
}

function encoded(path: string, { text, encoding, bom }: Decoded): Buffer {
  const lacking = firstUnencodable(encoding, text);
  if (lacking !== undefined) {
    const point = lacking.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    throw new UserError(
      `${path} is encoded in ${encoding.name}, which has no "${lacking}" (U+${point}). ` +
        'Use another character or an escape sequence.',
    );
  }
  return Buffer.concat([bom, encoding.encode(text)]);
}
