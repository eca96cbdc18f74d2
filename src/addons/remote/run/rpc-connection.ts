import type { Readable, Writable } from 'node:stream';
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  type DataCallback,
  Disposable,
  type Message,
  type MessageConnection,
} from 'vscode-jsonrpc/node';
import { parseJson } from '../../../lib/parse-json';
import { quote } from '../../../lib/source-file';
import { UserError } from '../../../lib/user-error';

export const MAX_MESSAGE_BYTES = 64 << 20;
/** The room reserved for the JSON-RPC fields around a payload. */
const ENVELOPE_BYTES = 4096;
/**
 * How many heartbeats in a row may be missed. They are counted, not timed, so a machine that slept does not time out
 * its peer on waking.
 */
const MAX_MISSED_HEARTBEATS = 6;
const NEWLINE = 10;

/**
 * JSON-RPC over two streams, with one message per line and an empty line as a heartbeat. The library's own framing has
 * no size limit, and cannot tell a slow message from silence.
 */
export class RpcConnection {
  readonly rpc: MessageConnection;
  /** Resolves with why the connection ended. By then, sending has stopped and pending requests have failed. */
  readonly ended: Promise<string>;
  private finish: (reason: string) => void = () => undefined;
  private isOver = false;
  private missed = 0;
  private heartbeatTimer?: NodeJS.Timeout;

  constructor(
    input: Readable,
    private readonly output: Writable,
  ) {
    this.ended = new Promise((resolve) => (this.finish = resolve));
    const reader = new LineReader(input, (fault) => this.end(fault));
    this.rpc = createMessageConnection(reader, new LineWriter((line) => this.send(line)));
    input.on('data', () => (this.missed = 0)).resume();
    const closed = (): void => this.end(CLOSED);
    input.on('end', closed).on('close', closed).on('error', closed);
    output.on('error', closed);
    this.rpc.listen();
    if (input.readableEnded || input.destroyed) closed();
  }

  /** Starts sending heartbeats, and ends the connection if nothing is received for `silenceSeconds`. */
  startHeartbeats(silenceSeconds: number): void {
    clearInterval(this.heartbeatTimer);
    if (this.isOver) return;
    const beat = (): void =>
      this.missed++ < MAX_MISSED_HEARTBEATS ? this.send('') : this.end(`it was silent for ${silenceSeconds} s`);
    this.heartbeatTimer = setInterval(beat, (silenceSeconds * 1000) / MAX_MISSED_HEARTBEATS);
  }

  end(reason: string): void {
    if (this.isOver) return;
    this.isOver = true;
    clearInterval(this.heartbeatTimer);
    this.finish(reason);
    this.rpc.dispose();
  }

  private send(line: string): void {
    if (!this.isOver) this.output.write(`${line}\n`);
  }
}

export const CLOSED = 'the connection closed';

/** Throws if a payload is too large to send. The receiver would end the whole connection over it. */
export function checkPayloadSize<Payload>(payload: Payload): Payload {
  if (Buffer.byteLength(JSON.stringify(payload)) <= MAX_MESSAGE_BYTES - ENVELOPE_BYTES) return payload;
  throw new UserError(`This is more than the ${MAX_MESSAGE_BYTES >> 20} MiB that go between two machines at once.`);
}

class LineReader extends AbstractMessageReader {
  constructor(
    private readonly input: Readable,
    private readonly fail: (fault: string) => void,
  ) {
    super();
  }

  listen(take: DataCallback): Disposable {
    let [parts, size]: [Buffer[], number] = [[], 0];
    const read = (chunk: Buffer): void => {
      for (let start = 0; start < chunk.length;) {
        const end = chunk.indexOf(NEWLINE, start);
        const part = chunk.subarray(start, end < 0 ? undefined : end);
        parts.push(part);
        size += part.length;
        if (size > MAX_MESSAGE_BYTES) return stop(`it sent a message of more than ${MAX_MESSAGE_BYTES >> 20} MiB`);
        if (end < 0) return;
        const line = Buffer.concat(parts).toString().trim();
        [parts, size, start] = [[], 0, end + 1];
        const message = line && messageIn(line);
        if (message === undefined) return stop(`it sent ${quote(line)}, which is no message`);
        if (message) take(message);
      }
    };
    const stop = (fault: string): void => {
      this.input.off('data', read);
      this.fail(fault);
    };
    this.input.on('data', read);
    return Disposable.create(() => this.input.off('data', read));
  }
}

function messageIn(line: string): Message | undefined {
  const message = parseJson(line) as Message | null | undefined;
  return message?.jsonrpc === '2.0' ? message : undefined;
}

class LineWriter extends AbstractMessageWriter {
  constructor(private readonly send: (line: string) => void) {
    super();
  }

  write(message: Message): Promise<void> {
    return Promise.resolve(this.send(JSON.stringify(message)));
  }

  end(): void {
    // The streams belong to the creator of the connection, who closes them.
  }
}
