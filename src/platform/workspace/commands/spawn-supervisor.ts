import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { codeOf, UserError } from '../../../lib/user-error';
import { attempt } from '../files/attempt';
import { ownPath } from '../own-path';
import { blockedOn, isBubblewrap } from './bubblewrap';
import { stdioOf } from './descriptors';
import { findShells, thisMachine } from './shells';
import {
  COMMAND_DESCRIPTOR,
  COMMAND_VARIABLE,
  inputLine,
  PATH_VARIABLE,
  type ScriptOptions,
  supervisorScript,
} from './supervisor';

/** A descriptor that the supervisor script does not use. */
const READY_DESCRIPTOR = 5;
/** A longer command gets a new supervisor, whose start reports it if the system cannot pass that much to a program. */
const MAX_SPARE_BYTES = 100_000;

export interface Spawning {
  /** The program and arguments that wrap the shell, such as the sandbox. Empty if there are none. */
  prefix: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  command: string;
  input?: string;
  keepsChildren?: boolean;
  isPeer?: boolean;
}

export interface Supervisor {
  child: ChildProcessWithoutNullStreams;
  /** Marks the command's processes. */
  tag: number;
}

/** All that a supervisor is started with, but for its command. */
interface Setup extends Pick<Spawning, 'prefix' | 'cwd' | 'env'> {
  options: ScriptOptions;
  isHeld: boolean;
}

/**
 * A supervisor that waits for a command with the same setup as the last. Forking this process stops it for longer than
 * a short command runs, so that is done while the last one runs. The sandbox is set up only when the command comes.
 */
let spare: (Supervisor & { key: string }) | undefined;

/** With `ready`, bubblewrap sets the sandbox up at once, and starts the command when that resolves. */
export async function spawnSupervisor(spawning: Spawning, ready?: Promise<void>): Promise<Supervisor> {
  const { command, input, keepsChildren, isPeer, cwd, env } = spawning;
  if (command.includes('\0')) throw new UserError('A command cannot hold a NUL character.');
  const prefix = ready ? blockedOn(READY_DESCRIPTOR, spawning.prefix) : spawning.prefix;
  const options = { hasInput: input !== undefined, keepsChildren, endsWithOutput: isBubblewrap(prefix) && !isPeer };
  const setup = { prefix, cwd, env, options, isHeld: ready !== undefined };
  // These are an agent's sandboxed commands, which come one after another.
  const hasSpare = keepsChildren && options.endsWithOutput && !options.hasInput;
  const supervisor = (hasSpare && takeSpare(setup, command)) || (await startNow(setup, command));
  const { child } = supervisor;
  if (input !== undefined) child.stdin.write(inputLine(input));
  void Promise.resolve(ready).then(() => {
    send(child, READY_DESCRIPTOR, '\n');
    if (hasSpare) setImmediate(() => attempt(() => keepSpare(setup)));
  });
  return supervisor;
}

async function startNow(setup: Setup, command: string): Promise<Supervisor> {
  try {
    const supervisor = start(setup, command);
    await once(supervisor.child, 'spawn');
    return supervisor;
  } catch (error) {
    if (codeOf(error) === 'E2BIG') throw new UserError('The command is too long. Write it to a script, and run that.');
    throw error;
  }
}

function takeSpare(setup: Setup, command: string): Supervisor | undefined {
  if (spare?.key !== JSON.stringify(setup) || Buffer.byteLength(command) > MAX_SPARE_BYTES) return undefined;
  const { child, tag } = spare;
  spare = undefined;
  for (const handle of [child, ...socketsOf(child)]) handle.ref();
  send(child, COMMAND_DESCRIPTOR, `${command} ${tag}`);
  return { child, tag };
}

/** A spare ends with its input, and so with this process, which it does not keep alive. */
function keepSpare(setup: Setup): void {
  const key = JSON.stringify(setup);
  if (spare?.key === key) return;
  for (const socket of spare ? socketsOf(spare.child) : []) socket.destroy();
  spare = undefined;
  const { child, tag } = start(setup);
  const forget = (): void => {
    if (spare?.child === child) spare = undefined;
  };
  child.on('error', forget).on('exit', forget);
  for (const handle of [child, ...socketsOf(child)]) handle.unref();
  spare = { child, tag, key };
}

/** With no command, the supervisor waits for one. */
function start({ prefix, cwd, env, options, isHeld }: Setup, command?: string): Supervisor {
  const tag = randomInt(2 ** 30, 2 ** 31);
  const { sh, shell } = findShells(thisMachine());
  const awaitsCommand = command === undefined;
  const script = supervisorScript(process.platform, tag, { ...options, awaitsCommand });
  const piped = [0, 1, 2, ...(isHeld ? [READY_DESCRIPTOR] : []), ...(awaitsCommand ? [COMMAND_DESCRIPTOR] : [])];
  const child = spawn(sh, ['-c', script, 'longhaul', ...prefix, shell, '-c'], {
    cwd,
    env: {
      ...env,
      [COMMAND_VARIABLE]: command,
      // Git Bash translates no list of folders but `PATH` itself.
      [PATH_VARIABLE]: process.platform === 'win32' ? undefined : ownPath(),
    },
    // A new session has no terminal to prompt on, and its process group contains none of our own processes.
    detached: process.platform !== 'win32',
    windowsHide: true,
    stdio: stdioOf(piped),
  }) as ChildProcessWithoutNullStreams;
  // Writing fails if the command has killed its own process group, which is harmless.
  for (const socket of socketsOf(child)) socket.on('error', () => undefined);
  return { child, tag };
}

/** Writes to a descriptor, if the process has it, and closes it. */
function send({ stdio }: ChildProcessWithoutNullStreams, descriptor: number, text: string): void {
  const socket = stdio.at(descriptor) as Socket | null | undefined;
  socket?.write(text, () => socket.destroy());
}

/** A process that could not be started may have none. */
function socketsOf({ stdio = [] }: { stdio?: unknown[] }): Socket[] {
  return stdio.filter(Boolean) as Socket[];
}
