import { Refusal } from '../../domain/refusal';
import { MASKED, type Mask } from '../secrets';
import { writeBytes } from './bytes';
import { refuseElision } from './elision';
import { decodeFile, firstLacking, type Decoded } from './encoding';
import { linesOf, withEndingsOf } from './line-endings';
import { missing } from './missing';
import { replaceOnce } from './replace';
import { diskAt, type Source } from './source';

const MAX_TEXT_BYTES = 10_000_000;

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

export async function writeText(root: string, path: string, content: string, mask: Mask): Promise<void> {
  const file = await readText(diskAt(root), path);
  if (!file) return writeBytes(root, path, Buffer.from(content));
  if (content.includes(MASKED) && mask(file.text) !== file.text) {
    throw new Refusal(`${path} holds a key, shown as ${MASKED}, which this write would destroy. Edit around it.`);
  }
  refuseElision(path, file.text, content);
  const text = file.bom.length > 0 ? content.replace(/^\uFEFF/, '') : content;
  await save(root, path, { ...file, text: file.text.includes('\n') ? withEndingsOf(file.text, text, '\n') : text });
}

export async function editText(
  root: string,
  path: string,
  change: { old: string; new: string },
  mask: Mask,
): Promise<{ line: number }> {
  const file = await existingText(diskAt(root), path);
  const { text, line } = replaceOnce({ path, text: file.text }, change, mask);
  refuseElision(path, file.text, text);
  await save(root, path, { ...file, text });
  return { line };
}

/** Undefined when there is no such file. */
export async function readText(source: Source, path: string): Promise<Decoded | undefined> {
  const bytes = await source.bytes(path, MAX_TEXT_BYTES);
  if (!bytes) return undefined;
  const file = await decodeFile(bytes);
  if (!file) throw new Refusal(`${path} is a binary file of ${bytes.length} bytes. Use a command to handle it.`);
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

async function save(root: string, path: string, { text, encoding, bom }: Decoded): Promise<void> {
  const lacking = firstLacking(encoding, text);
  if (lacking !== undefined) {
    const point = lacking.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    throw new Refusal(
      `${path} is encoded in ${encoding.name}, which has no "${lacking}" (U+${point}). ` +
        'Use another character or an escape sequence.',
    );
  }
  await writeBytes(root, path, Buffer.concat([bom, encoding.encode(text)]));
}
