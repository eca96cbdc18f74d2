import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { codeOf, UserError } from '../../../lib/user-error';
import type { Mask } from '../secrets';
import { within } from '../timeout';
import type { CommandResult } from '../workspace';
import { Output } from './output';
import type { ProcessRegistry } from './process-registry';
import { findShells, thisMachine } from './shells';
import { COMMAND_VARIABLE, inputLine, supervisorScript } from './supervisor';

export const TIMED_OUT = 124;
const NOT_FOUND = 127;
const KILLED = 128 + constants.signals.SIGKILL;
/** How long processes have to end by themselves once they are asked to. */
const GRACE_MS = 1000;
const KILL_MS = 5000;

/** Where and how commands run. */
export interface Setting {
  /** The program and arguments that the shell is run through, if any. */
  prefix: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  mask: Mask;
  registry?: ProcessRegistry;
}

export type Launch = Setting & { command: string; input?: string; keepsChildren?: boolean; isPeer?: boolean };

export interface Supervised {
  stdout: Readable;
  /** A peer's standard input and output. */
  peer?: { input: Writable; output: Readable };
  tag: number;
  exitCode: Promise<number>;
  /** Ends every process of the command, also those that outlive its shell. */
  end(): Promise<void>;
}

export interface Running extends Supervised {
  output(): Promise<string>;
}

export async function runCommand(
  launch: Launch & { timeoutSeconds: number },
  signal: AbortSignal,
): Promise<CommandResult> {
  signal.throwIfAborted();
  const started = performance.now();
  const running = await startCommand(launch);
  const exitCode = await within(launch.timeoutSeconds * 1000, running.exitCode, signal);
  await running.end();
  signal.throwIfAborted();
  return {
    exitCode: exitCode ?? TIMED_OUT,
    timedOut: exitCode === undefined,
    output: await running.output(),
    seconds: (performance.now() - started) / 1000,
  };
}

/** The result of a command whose folder is not there, which is that of a program that is not there. */
export function withoutFolder(cwd: string): CommandResult {
  const output = `The command did not run: there is no folder ${cwd} to run it in.\n`;
  return { exitCode: NOT_FOUND, timedOut: false, output, seconds: 0 };
}

export async function startCommand(launch: Launch): Promise<Running> {
  const supervised = await supervise(launch);
  const output = new Output();
  supervised.stdout.on('data', (chunk: Buffer) => output.add(chunk));
  return { ...supervised, output: () => output.text(launch.mask) };
}

export async function supervise(launch: Launch): Promise<Supervised> {
  const tag = randomInt(2 ** 30, 2 ** 31);
  const supervisor = await spawnSupervisor(launch, tag);
  const leave = supervisor.pid === undefined ? undefined : launch.registry?.enter(supervisor.pid, tag);
  const reported = exitCodeOf(supervisor);
  const [input, output] = supervisor.stdio.slice(5);
  const peer = launch.isPeer ? { input: input as Writable, output: output as Readable } : undefined;
  const end = async (): Promise<void> => {
    const isEnded = await endProcesses(supervisor);
    input?.destroy();
    if (!isEnded) output?.destroy();
    // With no exit code, or pipes that stay open, the watchdog may not have done its work.
    await leave?.(!isEnded || (await reported) === undefined);
  };
  let ending: Promise<void> | undefined;
  const exitCode = reported.then((code) => code ?? KILLED);
  return { stdout: supervisor.stdout, peer, tag, exitCode, end: () => (ending ??= end()) };
}

async function spawnSupervisor(launch: Launch, tag: number): Promise<ChildProcessWithoutNullStreams> {
  const { command, input, keepsChildren, isPeer, prefix, cwd, env } = launch;
  if (command.includes('\0')) throw new UserError('A command cannot hold a NUL character.');
  const { sh, shell } = findShells(thisMachine());
  const script = supervisorScript(process.platform, tag, { hasInput: input !== undefined, keepsChildren, isPeer });
  try {
    const supervisor = spawn(sh, ['-c', script, 'longhaul', ...prefix, shell, '-c'], {
      cwd,
      env: { ...env, [COMMAND_VARIABLE]: command },
      // A session of its own has no terminal to prompt on, and a process group that holds nothing of ours.
      detached: process.platform !== 'win32',
      windowsHide: true,
      stdio: isPeer ? ['pipe', 'pipe', 'pipe', 'ignore', 'ignore', 'pipe', 'pipe'] : 'pipe',
    }) as ChildProcessWithoutNullStreams;
    await once(supervisor, 'spawn');
    // A command that kills its own process group leaves nobody to write to.
    supervisor.stdin.on('error', () => undefined);
    if (input !== undefined) supervisor.stdin.write(inputLine(input));
    return supervisor;
  } catch (error) {
    if (codeOf(error) === 'E2BIG') throw new UserError('The command is too long. Write it to a script, and run that.');
    throw error;
  }
}

function exitCodeOf({ stderr }: ChildProcessWithoutNullStreams): Promise<number | undefined> {
  return new Promise((resolve) => {
    stderr.on('data', (chunk: Buffer) => {
      const code = /^\d+$/m.exec(chunk.toString())?.[0];
      if (code) resolve(Number(code));
    });
    stderr.on('close', () => resolve(undefined));
  });
}

/** The watchdog holds standard error open until it has killed everything else, and then itself. Says whether it did. */
async function endProcesses({ stdin, stdout, stderr }: ChildProcessWithoutNullStreams): Promise<boolean> {
  stdin.write('\n');
  await within(GRACE_MS, closed(stdout));
  stdin.end();
  const ended = await within(KILL_MS, Promise.all([closed(stdout), closed(stderr)]));
  for (const stream of [stdin, stdout, stderr]) stream.destroy();
  return ended !== undefined;
}

function closed(stream: Readable): Promise<void> {
  return new Promise((resolve) => (stream.closed ? resolve() : stream.once('close', resolve)));
}
