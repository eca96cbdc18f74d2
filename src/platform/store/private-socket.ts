import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { lstatSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { socketFolders } from '../../core/socket-folders';

/** macOS has room for 103 bytes in a socket's path, and Linux for 107. */
const MAX_SOCKET_PATH = 103;

/**
 * Listens in an owner-only folder of its own: inside `folder` if it can, or else where the sandbox knows to hide it.
 * Inside a sandbox that place is read-only, so the plain temporary folder comes last.
 */
export async function listenPrivately(folder?: string): Promise<{ server: Server; path: string }> {
  if (process.platform === 'win32') return listen(`\\\\.\\pipe\\longhaul-${randomBytes(16).toString('hex')}`);
  let failure: unknown;
  const user = process.getuid?.();
  const hidden = socketFolders(tmpdir(), user);
  for (const parent of [...(folder ? [folder] : []), ...hidden, '/tmp']) {
    if (Buffer.byteLength(join(parent, 'lh-123456', 's')) > MAX_SOCKET_PATH) continue;
    try {
      mkdirSync(parent, { recursive: true, mode: 0o700 });
      // Another user who made the folder first could put a socket of their own in the place of ours.
      if (hidden.includes(parent) && lstatSync(parent).uid !== user) continue;
      return await listen(join(mkdtempSync(join(parent, 'lh-')), 's'));
    } catch (error) {
      // Some file systems cannot hold a socket.
      failure = error;
    }
  }
  throw failure;
}

export function removeSocket(path: string): void {
  if (/\/lh-\w{6}\/s$/.test(path)) rmSync(dirname(path), { recursive: true, force: true });
}

async function listen(path: string): Promise<{ server: Server; path: string }> {
  const server = createServer().listen(path);
  await once(server, 'listening');
  return { server, path };
}
