import { PassThrough, type Readable, type Writable } from 'node:stream';
import type { Mask } from '../secrets';

/** In characters. A longer line is passed on in parts, none of which is a message. */
const LONGEST_LINE = 32 << 20;

/** The standard input and output of a program that is talked to, a line at a time. */
export class Peer {
  private readonly lines: AsyncGenerator<string, undefined>;

  constructor(
    private readonly pipes: { input: Writable; output: Readable },
    private readonly mask: Mask,
  ) {
    const text = pipes.output.pipe(new PassThrough({ encoding: 'utf8' }));
    pipes.output.once('close', () => text.end());
    // A program that has gone is noticed by the end of its output.
    for (const pipe of [pipes.input, pipes.output]) pipe.on('error', () => undefined);
    this.lines = linesOf(text);
  }

  say(line: string | undefined): Promise<void> {
    const { input } = this.pipes;
    if (line === undefined) input.end();
    else input.write(`${line}\n`);
    return Promise.resolve();
  }

  async hear(): Promise<string | undefined> {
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
