import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { socketFolders } from '../../../core/socket-folders';
import { attempt } from '../files/attempt';

/**
 * Returns a file with this Latin-1 text, for the sandbox to show in place of another. It lies among the sockets, where
 * commands cannot change it. It is named after the text and appears whole, so that missions can share it.
 */
export function mountedFile(text: string): string | undefined {
  const user = process.getuid?.();
  for (const folder of socketFolders(tmpdir(), user)) {
    const file = join(folder, `mounted-${createHash('sha256').update(text).digest('hex').slice(0, 32)}`);
    const isReady = attempt(() => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (lstatSync(folder).uid !== user) return false;
      if (existsSync(file)) return true;
      writeFileSync(`${file}.${process.pid}`, text, { encoding: 'latin1', mode: 0o644 });
      renameSync(`${file}.${process.pid}`, file);
      return true;
    });
    if (isReady) return file;
  }
  return undefined;
}
