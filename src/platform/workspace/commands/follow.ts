import { PassThrough } from 'node:stream';
import { LONGEST_KEY, type Mask, maskInPieces } from '../secrets';
import { LONGEST_TIMER_MS } from '../timeout';
import type { Command, CommandResult, Progress, RelayProgram } from '../workspace';
import { characterStart, readable } from './output';
import { Peer, relayFromClients } from './peer';
import { HOSTS_TAIL, type Launch, supervise, TIMED_OUT } from './run';
import { exitMark } from './supervisor';

/** In bytes. A longer line of output is passed on in parts. */
const LONGEST_LINE = 1 << 16;
/** The bytes held back when a long line is split, in case the exit mark starts among them. */
const MARK_BYTES = 32;
const NEWLINE = 10;

type Timed = Launch & Pick<Command, 'timeoutSeconds'>;

interface Followed {
  progress: Iterator<Progress, unknown> | AsyncIterator<Progress, unknown>;
  peer?: Peer;
  end?(): Promise<void>;
}

/** Runs commands whose output is read while they run. A command that prints faster than it is read is blocked. */
export class FollowedCommands {
  private readonly open = new Map<number, Followed>();
  /** Kept apart from `open`, so that a peer's last lines can still be read after it has exited. */
  readonly peers = new Map<number, Peer>();
  private handles = 0;

  /** Returns a handle. If the command could not be started, pass its result, and `progress` replays that. */
  async start(launch: Timed | CommandResult): Promise<number> {
    const followed = 'output' in launch ? replay(launch) : await follow(launch);
    this.open.set(++this.handles, followed);
    if (followed.peer) this.peers.set(this.handles, followed.peer);
    return this.handles;
  }

  async openRelay(mask: Mask): Promise<RelayProgram & { handle: number }> {
    const { command, args, env, folder, ...relay } = await relayFromClients();
    relay.output.once('close', () => relay.close());
    this.peers.set(++this.handles, new Peer(relay, mask));
    return { command, args, env, folder, handle: this.handles };
  }

  async progress(handle: number): Promise<Progress> {
    const next = await this.open.get(handle)?.progress.next();
    if (!next || next.done) throw new Error(`Command ${handle} is over.`);
    if ('leftRunning' in next.value && !next.value.leftRunning) this.open.delete(handle);
    return next.value;
  }

  async end(handle: number): Promise<void> {
    await this.open.get(handle)?.end?.();
    this.peers.get(handle)?.close();
    this.peers.delete(handle);
  }
}

function replay({ output, ...ending }: CommandResult): Followed {
  return { progress: [{ output }, { ...ending, stopped: false, leftRunning: false }].values() };
}

async function follow(launch: Timed): Promise<Followed> {
  const started = performance.now();
  const supervised = await supervise(launch);
  const { stdout, tag } = supervised;
  const output = stdout.pipe(new PassThrough());
  stdout.once('close', () => output.end());

  let cause: 'exit' | 'deadline' | 'request' | undefined;
  const endFor = (why: typeof cause): Promise<void> => {
    cause ??= why;
    clearTimeout(deadline);
    return supervised.end();
  };
  const deadline = setTimeout(() => void endFor('deadline'), Math.min(launch.timeoutSeconds * 1000, LONGEST_TIMER_MS));
  const ended = supervised.exitCode.then(() => endFor('exit'));
  let tail: Buffer = Buffer.alloc(0);
  const ending = (exitCode: number, leftRunning: boolean): Progress => ({
    ...supervised.hosts(tail.toString()),
    exitCode: cause === 'deadline' ? TIMED_OUT : exitCode,
    timedOut: cause === 'deadline',
    stopped: cause === 'request',
    leftRunning,
    seconds: (performance.now() - started) / 1000,
  });

  async function* progress(): AsyncGenerator<Progress> {
    const mask = maskInPieces(launch.mask, LONGEST_KEY);
    for await (const piece of piecesOf(output, tag)) {
      if (typeof piece !== 'number') tail = Buffer.concat([tail, piece.subarray(-HOSTS_TAIL)]).subarray(-HOSTS_TAIL);
      if (typeof piece !== 'number') yield { output: mask(await readable(piece)) };
      else if (cause === undefined || cause === 'exit') yield* [{ output: mask() }, ending(piece, true)];
    }
    await ended;
    yield* [{ output: mask() }, ending(await supervised.exitCode, false)];
  }
  const peer = supervised.peer && new Peer(supervised.peer, launch.mask);
  return { progress: progress(), peer, end: () => endFor('request') };
}

/**
 * Yields the output in whole lines where possible. If the shell exits and leaves children, also yields its exit code.
 */
async function* piecesOf(output: AsyncIterable<Buffer>, tag: number): AsyncGenerator<Buffer | number> {
  const mark = exitMark(tag);
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of output) {
    const bytes = Buffer.concat([rest, chunk]);
    const lineEnd = bytes.lastIndexOf(NEWLINE) + 1;
    const cut = bytes.length - lineEnd > LONGEST_LINE ? characterStart(bytes, bytes.length - MARK_BYTES) : lineEnd;
    rest = bytes.subarray(cut);
    const at = bytes.subarray(0, lineEnd).indexOf(mark);
    const after = at < 0 ? 0 : bytes.indexOf(NEWLINE, at) + 1;
    if (at >= 0) yield* [bytes.subarray(0, at), Number(bytes.toString('latin1', at + mark.length, after)) || 0];
    if (cut > after) yield bytes.subarray(after, cut);
  }
  yield rest;
}
