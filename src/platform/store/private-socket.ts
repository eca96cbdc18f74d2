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
 * Listens on a socket in a new owner-only folder. It tries `folder`, then the places that the sandbox hides, and last
 * /tmp, which is for a runner that is itself sandboxed and so cannot write to those places.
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
      // If another user owns the folder, they could replace our socket with their own.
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
