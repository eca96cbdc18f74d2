import { PassThrough, type Readable, type Writable } from 'node:stream';
import type { Mask } from '../secrets';

/** In characters. A longer line is passed on in parts, which will not parse as messages. */
const LONGEST_LINE = 32 << 20;

/** Line-based access to the standard input and output of a running program, such as an MCP server or an ACP agent. */
export class Peer {
  private readonly lines: AsyncGenerator<string, undefined>;

  constructor(
    private readonly pipes: { input: Writable; output: Readable },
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
