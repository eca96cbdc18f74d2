import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { OwnerCommand } from '../../app/commands';
import { LaunchReply, type LaunchRequest, Outcome } from '../../core/owner-command';
import { oneLine } from '../../lib/text';
import { UserError } from '../../lib/user-error';
import type { MissionStore } from '../../platform/store/layout';
import { sendCommand } from './send-command';

/** The path of the CLI bundle, and the folder to run it in. */
export interface Cli {
  script: string;
  folder: string;
  /** The program to run it on, if not the one that runs this process. */
  node?: string;
  /** Variables to add to its environment. */
  env?: NodeJS.ProcessEnv;
}

/** Starts a runner that outlives this process. API keys are passed on standard input, never in the environment. */
export function startRunner(cli: Cli, request: LaunchRequest): ReturnType<typeof startDetached> {
  return startDetached(cli, ['runner'], request);
}

/** Starts a CLI process that reads `request` on standard input, replies with one line, and keeps running. */
export async function startDetached(
  cli: Cli,
  args: string[],
  request: unknown,
): Promise<{ id: string; notices: string[]; pid?: number }> {
  const child = spawnCli(cli, args, JSON.stringify(request));
  const errors = text(child.stderr).catch(() => '');
  try {
    for await (const line of createInterface(child.stdout)) {
      const reply = LaunchReply.parse(JSON.parse(line));
      if ('refusal' in reply) throw new UserError(reply.refusal);
      return { ...reply, pid: child.pid };
    }
    throw new Error(`The runner exited during startup: ${oneLine(await errors, 500)}`);
  } finally {
    child.stdout.destroy();
    child.stderr.destroy();
    child.unref();
  }
}

/**
 * Sends a command to the mission's runner or, if none is alive, to a new CLI process that carries it out. Sending the
 * same `commandId` again has no further effect.
 */
export async function commandMission(
  cli: Cli,
  store: MissionStore,
  command: OwnerCommand,
  commandId: string = randomUUID(),
): Promise<Outcome> {
  const outcome = await sendCommand(store, command, commandId);
  if (outcome) return outcome;
  const input = JSON.stringify({ ...command, commandId });
  return Outcome.parse(JSON.parse(await callCli(cli, ['obey', store.id], { input })));
}

export interface CliCall {
  input?: string;
  /** Non-zero exit codes that count as a result rather than an error, provided that the command printed something. */
  answers?: number[];
  signal?: AbortSignal;
  /** Gets each line that the command prints on standard error, as it comes. */
  onProgress?: (line: string) => void;
}

/** Runs a CLI command and returns its standard output. Throws a `UserError` with its message if it fails. */
export async function callCli(
  cli: Cli,
  args: string[],
  { input = '', answers = [], signal, onProgress }: CliCall = {},
): Promise<string> {
  const child = spawnCli(cli, args, input);
  signal?.addEventListener('abort', () => child.kill());
  const exited = new Promise<number | null>((resolve) => child.on('close', resolve));
  const readErrors = async (): Promise<string> => {
    if (!onProgress) return text(child.stderr);
    let message = '';
    for await (const line of createInterface(child.stderr)) {
      if (message || line.startsWith('longhaul: ')) message += `${line}\n`;
      else onProgress(line);
    }
    return message;
  };
  const [output, errors, code] = await Promise.all([text(child.stdout), readErrors(), exited]);
  if (code !== 0 && !(output && answers.includes(code ?? -1)))
    throw new UserError(errors.replace(/^longhaul: /, '').trim() || `longhaul ${args[0]} failed.`);
  return output;
}

function spawnCli(
  { script, folder, node = process.execPath, env: added }: Cli,
  args: string[],
  input: string,
): ChildProcessByStdio<Writable, Readable, Readable> {
  // In VS Code, `execPath` is the editor itself. ELECTRON_RUN_AS_NODE makes it behave as plain Node.
  const env = { ...process.env, ...added, ELECTRON_RUN_AS_NODE: '1', OPENAI_API_KEY: undefined };
  const child = spawn(node, [script, ...args], { cwd: folder, env, detached: true, windowsHide: true });
  child.on('error', (error) => child.stderr.push(error.message));
  child.stdin.on('error', () => undefined).end(input);
  return child;
}
