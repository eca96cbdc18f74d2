import { isUtf8 } from 'node:buffer';
import type { FileChange, Snapshot } from '../../domain/snapshot';
import { decodeMixed } from '../files/encoding';
import { batchesOf, fieldsOf } from '../git';
import { LONGEST_KEY, type Mask } from '../secrets';
import { readableOf, type RawPath } from '../files/raw-paths';
import { requireSnapshots, type Store } from './store';

const DIFF = ['diff-tree', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];
const CUT = '\n[The rest of the diff is left out.]\n';

interface PatchRequest {
  from: Snapshot;
  to: Snapshot;
  paths: string[];
  maxBytes: number;
  binary?: boolean;
}

export async function changesBetween(store: Store, from: Snapshot, to: Snapshot): Promise<FileChange[]> {
  return (await rawChanges(store, from, to)).map(({ path, kind }) => ({ path: readableOf(path), kind }));
}

export async function rawChanges(
  store: Store,
  from: Snapshot,
  to: Snapshot,
): Promise<{ path: RawPath; kind: FileChange['kind'] }[]> {
  if (from === to) return [];
  requireSnapshots(store, from, to);
  const fields = fieldsOf(await store.git([...DIFF, '-z', '--name-status', from, to]), 'latin1');
  return fields.flatMap((letter, index) => {
    if (index % 2 === 1) return [];
    return { path: fields[index + 1] ?? '', kind: letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified' };
  });
}

/** A patch for `git apply` must be exact, so keys are masked only in one that is for reading. */
export async function patchBetween(store: Store, request: PatchRequest, mask: Mask): Promise<string> {
  const { from, to, binary } = request;
  requireSnapshots(store, from, to);
  const maxBytes = Math.min(request.maxBytes + LONGEST_KEY, 2 ** 28);
  let patch = '';
  for (const paths of batchesOf(request.paths.map((path) => path || '.'))) {
    const print = (...settings: string[]): Promise<Buffer> =>
      store.git([...settings, ...DIFF, binary ? '--binary' : '--patch', from, to, '--', ...paths], { maxBytes });
    const printed = await print(...(binary ? ['-c', 'core.quotePath=true'] : []));
    const files = filesOf(printed);
    if (printed.length >= maxBytes) {
      return cut(patch + mask(await readable(files)).slice(0, -LONGEST_KEY), request.maxBytes);
    }
    patch += binary ? await exact(files, print) : mask(await readable(files));
    if (Buffer.byteLength(patch) > request.maxBytes) return cut(patch, request.maxBytes);
  }
  return patch;
}

async function readable(files: Buffer[]): Promise<string> {
  return (await Promise.all(files.map(decodeMixed))).join('');
}

/** A string cannot carry the bytes of text that is not UTF-8, so such a file gets a binary patch. */
async function exact(files: Buffer[], print: (...settings: string[]) => Promise<Buffer>): Promise<string> {
  if (files.every(isUtf8)) return Buffer.concat(files).toString();
  const asBinary = filesOf(await print('-c', 'core.quotePath=true', '-c', 'diff.stored.binary=true'));
  return files.map((file, index) => (isUtf8(file) ? file : asBinary[index])?.toString() ?? CUT).join('');
}

function filesOf(patch: Buffer): Buffer[] {
  const parts = patch.toString('latin1').split(/(?<=\n)(?=diff --git )/);
  return parts.map((part) => Buffer.from(part, 'latin1'));
}

function cut(patch: string, maxBytes: number): string {
  const kept = Buffer.from(patch).subarray(0, Math.max(0, maxBytes - CUT.length));
  return kept.toString().replace(/\uFFFD$/, '') + CUT.slice(0, maxBytes);
}
