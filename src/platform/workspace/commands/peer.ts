import { PassThrough, type Readable, type Writable } from 'node:stream';
import type { Mask } from '../secrets';
import { openRelay, type Relay } from './relay';

/** In characters. A longer line is passed on in parts, which will not parse as messages. */
const LONGEST_LINE = 32 << 20;

export interface Pipes {
  input: Writable;
  output: Readable;
}

/**
 * Returns a relay to run a program under, and that program's standard input and output. The supervisor needs its own
 * three descriptors, and Git Bash inherits no others.
 */
export async function relayToProgram(): Promise<Relay & Pipes> {
  const [input, output] = [new PassThrough(), new PassThrough()];
  let isConnected = false;
  const relay = await openRelay((socket) => {
    isConnected = true;
    input.pipe(socket).pipe(output);
    socket.once('error', () => output.end());
  });
  const close = (): void => {
    relay.close();
    if (!isConnected) output.end();
  };
  return { ...relay, input, output, close };
}

/**
 * Returns a relay that a program can start as a server on standard input and output, any number of times. Each line in
 * the pipes begins with its connection's number and a space.
 */
export async function relayFromClients(): Promise<Relay & Pipes> {
  const [input, output] = [new PassThrough({ encoding: 'utf8' }), new PassThrough()];
  const clients: Writable[] = [];
  const relay = await openRelay((socket) => {
    const number = clients.push(socket);
    void forEachLine(socket.setEncoding('utf8'), (line) => output.destroyed || output.write(`${number} ${line}\n`));
  });
  void forEachLine(input, (line) => clients[parseInt(line) - 1]?.write(`${line.slice(line.indexOf(' ') + 1)}\n`));
  output.once('close', () => input.end());
  return { ...relay, input, output };
}

async function forEachLine(text: Readable, take: (line: string) => unknown): Promise<void> {
  try {
    for await (const line of linesOf(text)) take(line);
  } catch {
    // A broken connection has no more lines, like a closed one.
  }
}

/** Line-based access to the standard input and output of a running program, such as an ACP agent. */
export class Peer {
  private readonly lines: AsyncGenerator<string, undefined>;

  constructor(
    private readonly pipes: Pipes,
    private readonly mask: Mask,
  ) {
    const text = pipes.output.pipe(new PassThrough({ encoding: 'utf8' }));
    pipes.output.once('close', () => text.end());
    // Pipe errors are ignored, because the end of the output already shows that the program has gone.
    for (const pipe of [pipes.input, pipes.output]) pipe.on('error', () => undefined);
    this.lines = linesOf(text);
  }

  writeLine(line: string | undefined): Promise<void> {
    const { input } = this.pipes;
    if (line === undefined) input.end();
    else input.write(`${line}\n`);
    return Promise.resolve();
  }

  async readLine(): Promise<string | undefined> {
    const { value } = await this.lines.next();
    return value && this.mask(value);
  }

  close(): void {
    this.pipes.output.destroy();
  }
}

async function* linesOf(text: AsyncIterable<string>): AsyncGenerator<string, undefined> {
  let rest = '';
  for await (const chunk of text) {
    const [first = '', ...others] = chunk.split('\n');
    const lines = [rest + first, ...others];
    rest = others.length === 0 && rest.length > LONGEST_LINE ? '' : (lines.pop() ?? '');
    yield* lines;
  }
  if (rest) yield rest;
}
