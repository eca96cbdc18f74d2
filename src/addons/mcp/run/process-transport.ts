import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { within } from '../../../platform/workspace/timeout';

const CLOSE_MS = 3000;

/** A wrapper that kills the server's process group when descriptor 3 closes, as it does however the runner exits. */
const WATCHDOG_SCRIPT = `
(trap '' TERM; read -r line <&3; exec 3<&-; kill -s TERM 0; sleep 1; kill -s KILL 0) </dev/null >/dev/null 2>&1 &
exec "$@" 3<&-`;

interface Program {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** Like the SDK's stdio transport, but it also ends a server's children, and the server of a runner that was killed. */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  private child?: ChildProcess;
  private closed: Promise<unknown> = Promise.resolve();
  private readonly buffer = new ReadBuffer();

  constructor(
    private readonly program: Program,
    private readonly onStderr: (text: string) => void,
  ) {}

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.program;
    const child = spawn('/bin/sh', ['-c', WATCHDOG_SCRIPT, 'mcp', command, ...args], {
      cwd,
      env,
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    await once(child, 'spawn');
    this.child = child;
    this.closed = new Promise((resolve) => child.once('close', resolve)).then(() => this.onclose?.());
    child.once('exit', () => child.stdio[3]?.destroy());
    for (const stream of child.stdio) stream?.on('error', () => undefined);
    child.stderr?.setEncoding('utf8').on('data', this.onStderr);
    child.stdout?.on('data', (chunk: Buffer) => this.take(chunk));
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  async close(): Promise<void> {
    this.child?.stdin?.end();
    this.child?.stdio[3]?.destroy();
    await within(CLOSE_MS, this.closed);
    for (const stream of this.child?.stdio ?? []) stream?.destroy();
  }

  private take(chunk: Buffer): void {
    try {
      this.buffer.append(chunk);
    } catch {
      this.onStderr('\nIt sent a message of over 10 MB.\n');
      return void this.close();
    }
    for (;;) {
      try {
        const message = this.buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        // Skip lines that are not messages: many servers print a banner or a log to standard output.
      }
    }
  }
}
