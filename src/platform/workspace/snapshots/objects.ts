import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';
import type { Snapshot } from '../../../core/snapshot';
import { writeBytes } from '../files/bytes';
import { type Archive, refOf } from './archive';

type Kind = 'blob' | 'tree' | 'commit';

/** Reading loose objects directly blocks the event loop, so git reads any beyond this many. */
const MAX_READ_DIRECTLY = 100;

export function idOf(kind: Kind, bytes: Buffer): string {
  return createHash('sha1').update(headerOf(kind, bytes)).update(bytes).digest('hex');
}

/** Writes a loose object directly, without starting git, and returns its id. */
export async function writeObject({ dir }: Archive, kind: Kind, bytes: Buffer): Promise<string> {
  const id = idOf(kind, bytes);
  const path = loosePathOf(id);
  if (existsSync(join(dir, path))) return id;
  await writeBytes(dir, path, deflateSync(Buffer.concat([headerOf(kind, bytes), bytes]), { level: 1 }));
  return id;
}

/** Reads loose objects directly, and asks git for the rest. Throws if an object is missing. */
export async function readObjects(archive: Archive, ids: string[]): Promise<Map<string, Buffer>> {
  const objects = new Map<string, Buffer>();
  for (const id of ids.slice(0, MAX_READ_DIRECTLY)) {
    const bytes = readLoose(archive, id);
    if (bytes) objects.set(id, bytes);
  }
  const others = ids.filter((id) => !objects.has(id));
  const output = await ask(archive, '--batch', others);
  for (let at = 0; at < output.length;) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    if (size === undefined) throw new Error(`The object ${id} is missing from ${archive.dir}.`);
    objects.set(id, output.subarray(start, start + Number(size)));
    at = start + Number(size) + 1;
  }
  return objects;
}

/** Returns the blobs among `ids` that are not stored. Git is asked only about those that are not loose objects. */
export async function missingAmong(archive: Archive, ids: string[]): Promise<Set<string>> {
  const others = ids.filter((id) => !existsSync(join(archive.dir, loosePathOf(id))));
  const packed = await sizesOf(archive, others);
  return new Set(others.filter((id) => !packed.has(id)));
}

/** Returns the size of each blob by id, leaving out blobs that are not stored. */
export async function sizesOf(archive: Archive, ids: string[]): Promise<Map<string, number>> {
  const lines = (await ask(archive, '--batch-check', ids)).toString().matchAll(/^(\w+) blob (\d+)$/gm);
  return new Map([...lines].map(([, id = '', size]) => [id, Number(size)]));
}

/**
 * Registers a tree as a snapshot, and returns its commit. A snapshot with extra files, such as a watched one, has the
 * plain snapshot as its parent.
 */
export async function register(archive: Archive, tree: Snapshot, plain: Snapshot = tree): Promise<string> {
  const parent = plain === tree ? undefined : await writeObject(archive, 'commit', commitOf(plain));
  const commit = await writeObject(archive, 'commit', commitOf(tree, parent));
  await writeRef(archive, refOf(tree), commit);
  return commit;
}

/** Writes a ref only if it has changed, since replacing a file forces a flush on some file systems. */
export async function writeRef({ dir }: Archive, ref: string, target: string): Promise<void> {
  const [file, text] = [join(dir, ref), `${target}\n`];
  if (!existsSync(file) || readFileSync(file, 'utf8') !== text) await writeBytes(dir, ref, Buffer.from(text));
}

/** Returns the plain snapshot that a watched one was built on, or the snapshot itself if it is plain. */
export async function plainOf(archive: Archive, snapshot: Snapshot): Promise<Snapshot> {
  const trees = await archive.git(['rev-list', '--format=%T', refOf(snapshot), '--']);
  return trees.toString().trim().slice(-snapshot.length);
}

function readLoose({ dir }: Archive, id: string): Buffer | undefined {
  try {
    const stored = inflateSync(readFileSync(join(dir, loosePathOf(id))));
    return stored.subarray(stored.indexOf(0) + 1);
  } catch {
    return undefined;
  }
}

function loosePathOf(id: string): string {
  return `objects/${id.slice(0, 2)}/${id.slice(2)}`;
}

function commitOf(tree: string, parent?: string): Buffer {
  const identity = 'Longhaul <> 0 +0000';
  const history = parent ? `parent ${parent}\n` : '';
  return Buffer.from(`tree ${tree}\n${history}author ${identity}\ncommitter ${identity}\n\nSnapshot\n`);
}

function headerOf(kind: Kind, bytes: Buffer): Buffer {
  return Buffer.from(`${kind} ${bytes.length}\0`);
}

async function ask(archive: Archive, option: string, ids: string[]): Promise<Buffer> {
  if (ids.length === 0) return Buffer.alloc(0);
  return archive.git(['cat-file', option, '--buffer'], { input: `${[...new Set(ids)].join('\n')}\n` });
}
