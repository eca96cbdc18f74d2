import { basename, join } from 'node:path';
import { removeFolder } from '../branches/linked-worktree';
import { writeBytes } from '../files/bytes';

/** Implements `Checkout.writeScratch`. */
export async function writeScratch(scratch: string, name: string, text: string): Promise<string> {
  if (basename(name) !== name) throw new Error(`${name} is not a plain file name.`);
  // A command may have left a link of this name, which must not be followed.
  await removeFolder(join(scratch, name));
  await writeBytes(scratch, name, Buffer.from(text));
  return join(scratch, name);
}
