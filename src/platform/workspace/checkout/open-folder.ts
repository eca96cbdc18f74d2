import { mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeFolder } from '../branches/linked-worktree';
import type { Mask } from '../secrets';
import type { Checkout } from './checkout';
import { readFiles } from './read-files';
import { writeScratch } from './write-scratch';

/** The part of a `Checkout` that reads test reports, for commands that run in a work tree itself. */
export type OpenFolder = Pick<Checkout, 'root' | 'scratch' | 'sandbox' | 'readFiles' | 'writeScratch' | 'close'>;

export async function openFolder(root: string, mask: Mask): Promise<OpenFolder> {
  const scratch = await mkdtemp(join(await realpath(tmpdir()), 'lh-'));
  return {
    root,
    scratch,
    sandbox: { missing: 'The work tree runs its own commands.' },
    readFiles: (glob) => Promise.resolve().then(() => readFiles({ files: root, scratch }, glob, mask)),
    writeScratch: (name, text) => writeScratch(scratch, name, text),
    close: () => removeFolder(scratch),
  };
}
