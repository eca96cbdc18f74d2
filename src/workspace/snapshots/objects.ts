import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import type { Snapshot } from '../../domain/snapshot';
import { writeBytes } from '../files/bytes';
import { refOf, type Archive } from './archive';

type Kind = 'blob' | 'tree' | 'commit';

export function idOf(kind: Kind, bytes: Buffer): string {
  return createHash('sha1').update(headerOf(kind, bytes)).update(bytes).digest('hex');
}

/** As a loose object, which takes no process. */
export async function writeObject({ dir }: Archive, kind: Kind, bytes: Buffer): Promise<string> {
  const id = idOf(kind, bytes);
  const path = `objects/${id.slice(0, 2)}/${id.slice(2)}`;
  if (existsSync(join(dir, path))) return id;
  await writeBytes(dir, path, deflateSync(Buffer.concat([headerOf(kind, bytes), bytes]), { level: 1 }));
  return id;
}

export async function readObjects(archive: Archive, ids: string[]): Promise<Map<string, Buffer>> {
  const output = await ask(archive, '--batch', ids);
  const objects = new Map<string, Buffer>();
  for (let at = 0; at < output.length;) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    if (size === undefined) throw new Error(`The object ${id} is missing from ${archive.dir}.`);
    objects.set(id, output.subarray(start, start + Number(size)));
    at = start + Number(size) + 1;
  }
  return objects;
}

/** Of those blobs that are stored. */
export async function sizesOf(archive: Archive, ids: string[]): Promise<Map<string, number>> {
  const lines = (await ask(archive, '--batch-check', ids)).toString().matchAll(/^(\w+) blob (\d+)$/gm);
  return new Map([...lines].map(([, id = '', size]) => [id, Number(size)]));
}

/**
 * Makes a tree a snapshot, and gives its commit. A snapshot that holds more than a plain one would has that plain
 * one as its parent.
 */
export async function register(archive: Archive, tree: Snapshot, plain: Snapshot = tree): Promise<string> {
  const parent = plain === tree ? undefined : await writeObject(archive, 'commit', commitOf(plain));
  const commit = await writeObject(archive, 'commit', commitOf(tree, parent));
  await writeBytes(archive.dir, refOf(tree), Buffer.from(`${commit}\n`));
  return commit;
}

/** The snapshot without what only watching added to it. */
export async function plainOf(archive: Archive, snapshot: Snapshot): Promise<Snapshot> {
  const trees = await archive.git(['rev-list', '--format=%T', refOf(snapshot), '--']);
  return trees.toString().trim().slice(-snapshot.length);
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
  return archive.git(['cat-file', option], { input: `${[...new Set(ids)].join('\n')}\n` });
}
