import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { codeOf, Refusal } from '../../domain/refusal';
import type { Mask } from '../secrets';
import type { CommandResult } from '../workspace';
import { Output } from './output';
import { findShells, thisMachine } from './shells';
import { COMMAND_VARIABLE, supervisorScript } from './supervisor';

const TIMED_OUT = 124;
const KILLED = 128 + constants.signals.SIGKILL;
/** How long processes have to end by themselves once they are asked to. */
const GRACE_MS = 1000;
const KILL_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Launch {
  command: string;
  timeoutSeconds: number;
  /** The program and arguments that the shell is run through, if any. */
  prefix: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  mask: Mask;
}

export async function runCommand(launch: Launch, signal: AbortSignal): Promise<CommandResult> {
  signal.throwIfAborted();
  const started = performance.now();
  const supervisor = await start(launch);
  const output = new Output();
  supervisor.stdout.on('data', (chunk: Buffer) => output.add(chunk));

  const exitCode = await within(launch.timeoutSeconds * 1000, exitCodeOf(supervisor), signal);
  await endProcesses(supervisor);
  signal.throwIfAborted();
  return {
    exitCode: exitCode ?? TIMED_OUT,
    timedOut: exitCode === undefined,
    output: await output.text(launch.mask),
    seconds: (performance.now() - started) / 1000,
  };
}

async function start({ command, prefix, cwd, env }: Launch): Promise<ChildProcessWithoutNullStreams> {
  if (command.includes('\0')) throw new Refusal('A command cannot hold a NUL character.');
  const { sh, shell } = findShells(thisMachine());
  const script = supervisorScript(process.platform, randomInt(2 ** 30, 2 ** 31));
  try {
    const supervisor = spawn(sh, ['-c', script, 'longhaul', ...prefix, shell, '-c'], {
      cwd,
      env: { ...env, [COMMAND_VARIABLE]: command },
      // A session of its own has no terminal to prompt on, and a process group that holds nothing of ours.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    await once(supervisor, 'spawn');
    // A command that kills its own process group leaves nobody to write to.
    supervisor.stdin.on('error', () => undefined);
    return supervisor;
  } catch (error) {
    if (codeOf(error) === 'E2BIG') throw new Refusal('The command is too long. Write it to a script, and run that.');
    throw error;
  }
}

function exitCodeOf({ stderr }: ChildProcessWithoutNullStreams): Promise<number> {
  return new Promise((resolve) => {
    stderr.on('data', (chunk: Buffer) => {
      const code = /^\d+$/m.exec(chunk.toString())?.[0];
      if (code) resolve(Number(code));
    });
    stderr.on('close', () => resolve(KILLED));
  });
}

/** The watchdog holds standard error open until it has killed everything else, and then itself. */
async function endProcesses({ stdin, stdout, stderr }: ChildProcessWithoutNullStreams): Promise<void> {
  stdin.write('\n');
  await within(GRACE_MS, closed(stdout));
  stdin.end();
  await within(KILL_MS, Promise.all([closed(stdout), closed(stderr)]));
  for (const stream of [stdin, stdout, stderr]) stream.destroy();
}

function closed(stream: Readable): Promise<void> {
  return new Promise((resolve) => (stream.closed ? resolve() : stream.once('close', resolve)));
}

/** The promise's value, or undefined when the time is up or the signal is aborted first. */
function within<T>(milliseconds: number, promise: Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve) => {
    const settle = (value?: T): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
      resolve(value);
    };
    const giveUp = (): void => settle();
    const timer = setTimeout(giveUp, signal?.aborted ? 0 : Math.min(milliseconds, LONGEST_TIMER_MS));
    signal?.addEventListener('abort', giveUp);
    void promise.then(settle);
  });
}
