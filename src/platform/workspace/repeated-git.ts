import { type ChildProcessByStdio, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import { attempt } from './files/attempt';
import { git, type GitCall, type GitLaunch, gitLaunch, TIMEOUT_SECONDS } from './git';
import { within } from './timeout';

const MAX_SHELLS = 4;

/** Runs git in a folder for each line of input, and prints the exit code after two NUL characters. */
const SCRIPT = `while read -r line; do (cd "$0" && exec git "$@") </dev/null; printf '\\000\\000%03d\\n' $?; done`;
const ENDING_BYTES = 6;

/** The shells that wait for their next run, by what they run, with the most recently used last. */
const idle = new Map<string, Shell>();

/**
 * Like `git`, for a command that is run all the time, can be run twice, and never prints two NUL characters in a row. A
 * shell that stays open starts it, since it takes longer to fork a large Node process than to run git on a small tree.
 */
export async function repeatedGit(args: string[], call: Pick<GitCall, 'cwd' | 'env'>): Promise<Buffer> {
  if (process.platform === 'win32') return git(args, call);
  const launch = gitLaunch(args, call);
  const key = JSON.stringify(launch);
  const shell = idle.get(key) ?? new Shell(launch);
  idle.delete(key);
  const output = await shell.run();
  if (output && !idle.has(key)) idle.set(key, shell);
  else shell.close();
  for (const [old, each] of [...idle].slice(0, -MAX_SHELLS)) if (idle.delete(old)) each.close();
  // Running it directly tells why it failed.
  return output ?? git(args, call);
}

/** A shell that ends with its input, and keeps this process alive only during a run. */
class Shell {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private chunks: Buffer[] = [];
  private settle?: (output?: Buffer) => void;
  private hasEnded = false;

  constructor({ args, cwd, env }: GitLaunch) {
    this.child = spawn('/bin/sh', ['-c', SCRIPT, cwd, ...args], {
      cwd: '/',
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
      detached: true,
    });
    const end = (): void => {
      this.hasEnded = true;
      this.settle?.();
    };
    this.child.on('error', end).on('exit', end).unref();
    // The streams are missing if the process could not be started.
    for (const stream of this.child.stdio) (stream as Socket | null)?.unref().on('error', end);
    this.child.stdio[1]?.on('data', (chunk: Buffer) => this.receive(chunk));
  }

  /** Returns git's output, or undefined if it failed. */
  run(): Promise<Buffer | undefined> {
    if (this.hasEnded) return Promise.resolve(undefined);
    this.child.stdin.write('\n');
    return within(TIMEOUT_SECONDS * 1000, new Promise<Buffer | undefined>((resolve) => (this.settle = resolve)));
  }

  /** Also ends a git that has not answered. */
  close(): void {
    const { pid, exitCode, signalCode } = this.child;
    if (pid && exitCode === null && signalCode === null) attempt(() => process.kill(-pid));
  }

  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    const ending = Buffer.concat(this.chunks.slice(-ENDING_BYTES)).subarray(-ENDING_BYTES).toString('latin1');
    if (!ending.startsWith('\0\0') || !/^\d{3}\n$/.test(ending.slice(2))) return;
    const output = Buffer.concat(this.chunks.splice(0)).subarray(0, -ENDING_BYTES);
    this.settle?.(Number(ending.slice(2)) === 0 ? output : undefined);
  }
}
