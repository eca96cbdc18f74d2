import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { describeRefused } from '../../../core/hosts';
import { closeNetwork } from '../network/close-network';
import type { NetworkRule } from '../network/host-filter';
import type { Mask } from '../secrets';
import { within } from '../timeout';
import type { CommandResult, HostsTried } from '../workspace';
import { Output } from './output';
import { type Pipes, relayToProgram } from './peer';
import type { ProcessRegistry } from './process-registry';
import { type Spawning, spawnSupervisor } from './spawn-supervisor';

export const TIMED_OUT = 124;
const NOT_FOUND = 127;
const KILLED = 128 + constants.signals.SIGKILL;
/** How long processes have to exit after SIGTERM before they are killed. */
const GRACE_MS = 1000;
const KILL_MS = 5000;
/** How much of the output's end is searched for an address that was refused. */
export const HOSTS_TAIL = 8000;

/** Where and how commands run. */
export interface CommandContext extends Pick<Spawning, 'prefix' | 'cwd' | 'env'> {
  mask: Mask;
  registry?: ProcessRegistry;
  /** Closes the network, except for what this allows. `prefix` must then be the sandbox's. */
  network?: NetworkRule;
}

export type Launch = CommandContext & Spawning;

export interface Supervised {
  stdout: Readable;
  /** A peer's standard input and output. */
  peer?: Pipes;
  tag: number;
  exitCode: Promise<number>;
  /** Returns the hosts that the command has tried so far, given the end of its output. */
  hosts(output: string): HostsTried;
  /** Explains the ports that the command or the end of its output names, and whose servers were hidden from it. */
  notes(output: string): string[];
  /** Ends every process of the command, also those that outlive its shell. */
  end(): Promise<void>;
}

export interface Running extends Supervised {
  /** With `hasFailed`, it ends with a line that names the hosts that were refused, if any were. */
  output(hasFailed?: boolean): Promise<string>;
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
  const output = await running.output(exitCode !== 0);
  return {
    ...running.hosts(output),
    exitCode: exitCode ?? TIMED_OUT,
    timedOut: exitCode === undefined,
    output,
    seconds: (performance.now() - started) / 1000,
  };
}

/** The result for a command whose working folder is missing. It has the exit code of "command not found". */
export function withoutFolder(cwd: string): CommandResult {
  const output = `The command did not run: there is no folder ${cwd} to run it in.\n`;
  return { exitCode: NOT_FOUND, timedOut: false, output, seconds: 0 };
}

export async function startCommand(launch: Launch): Promise<Running> {
  const supervised = await supervise(launch);
  const output = new Output();
  supervised.stdout.on('data', (chunk: Buffer) => output.add(chunk));
  const text = async (hasFailed = false): Promise<string> => {
    const printed = await output.text(launch.mask);
    if (!hasFailed) return printed;
    const { refused } = supervised.hosts(printed);
    const notes = [...(refused ? [describeRefused(refused)] : []), ...supervised.notes(printed)];
    return printed + notes.map((note) => `\n${note}\n`).join('');
  };
  return { ...supervised, output: text };
}

/** Starts a command under the supervisor script, which can end all of its processes later. */
export async function supervise(launch: Launch): Promise<Supervised> {
  const network = launch.network && (await closeNetwork(launch.network, launch));
  const { prefix, env } = network ?? launch;
  const peer = launch.isPeer ? await relayToProgram() : undefined;
  const relayed = peer && { prefix: [peer.command, ...peer.args, '--', ...prefix], env: { ...env, ...peer.env } };
  // The relay passes on no descriptor by which the sandbox could be held.
  const ready = peer ? void (await network?.ready) : network?.ready;
  const { child: supervisor, tag } = await spawnSupervisor({ ...launch, prefix, env, ...relayed }, ready).catch(
    async (error: unknown) => {
      peer?.close();
      await network?.release();
      throw error;
    },
  );
  const textOf = (output: string): string => `${launch.command}\n${output.slice(-HOSTS_TAIL)}`;
  const notes = (output: string): string[] => network?.notes?.(textOf(output)) ?? [];
  const hosts = (output: string): HostsTried => {
    const tried = network?.hosts(textOf(output)) ?? {};
    return tried.refused ? { ...tried, refused: tried.refused.map(launch.mask) } : tried;
  };
  const unregister = supervisor.pid === undefined ? undefined : launch.registry?.register(supervisor.pid, tag);
  const reported = exitCodeOf(supervisor);
  const end = async (): Promise<void> => {
    const isEnded = await endProcesses(supervisor);
    peer?.close();
    if (!isEnded) peer?.output.destroy();
    // A missing exit code or a pipe that stays open suggests that the watchdog failed, so the registry kills the rest.
    await unregister?.(!isEnded || (await reported) === undefined);
    await network?.release();
  };
  let ending: Promise<void> | undefined;
  const exitCode = reported.then((code) => code ?? KILLED);
  return { stdout: supervisor.stdout, peer, tag, exitCode, hosts, notes, end: () => (ending ??= end()) };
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

/**
 * Tells the watchdog to terminate the command, then to kill it, and returns whether everything ended in time. The
 * watchdog kills itself last, so its standard error closing means that all the processes are gone.
 */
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
