import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { listenPrivately } from '../../store/private-socket';
import type { RelayProgram } from '../workspace';

const TOKEN_LENGTH = 32;

/**
 * Connects to the socket, and joins it to the standard input and output of the program in its arguments or, with none,
 * to its own. It is one line with no slash or double quote, so that no shell on Windows rewrites it.
 */
const SCRIPT = [
  'const { LONGHAUL_RELAY: address, ELECTRON_RUN_AS_NODE, ...env } = process.env',
  `const socket = require('net').connect({ path: address.slice(${TOKEN_LENGTH}), allowHalfOpen: true })`,
  `socket.write(address.slice(0, ${TOKEN_LENGTH}))`,
  'const [program, ...args] = process.argv.slice(1)',
  "const options = { env, stdio: ['pipe', 'pipe', 'inherit'], windowsHide: true }",
  "const child = program && require('child_process').spawn(program, args, options)",
  "socket.on('error', () => process.exit(1)).pipe(child ? child.stdin : process.stdout).on('error', () => {})",
  'void (child ? child.stdout : process.stdin).pipe(socket)',
  "if (!child) socket.on('end', () => process.stdout.write('', () => process.exit()))",
  "const signals = require('os').constants.signals",
  // The short wait lets the last output through. A process that the program left behind may never close the pipe.
  "if (child) child.on('exit', (code, signal) => setTimeout(() => process.exit(code ?? 128 + signals[signal]), 100))",
].join('; ');

/** A private socket, and a program that connects standard input and output to it. */
export interface Relay extends RelayProgram {
  close(): void;
}

/** Calls `onConnection` for each run of the relay's program. A connection without the relay's token is dropped. */
export async function openRelay(onConnection: (socket: Socket) => void): Promise<Relay> {
  const { server, path } = await listenPrivately();
  const folder = process.platform === 'win32' ? mkdtempSync(join(tmpdir(), 'lh-')) : dirname(path);
  const token = randomBytes(TOKEN_LENGTH / 2).toString('hex');
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('error', () => undefined).on('close', () => sockets.delete(socket));
    socket.on('readable', function readToken() {
      const sent = socket.read(TOKEN_LENGTH) as Buffer | null;
      if (!sent) return;
      socket.off('readable', readToken);
      if (sent.toString() === token) onConnection(socket);
      else socket.destroy();
    });
  });
  return {
    command: process.execPath,
    args: ['-e', SCRIPT],
    env: { LONGHAUL_RELAY: token + path, ELECTRON_RUN_AS_NODE: '1' },
    folder,
    close() {
      server.close();
      // What has been received can still be read.
      for (const socket of sockets) socket.end().unref();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
