import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import { quote } from '../../../lib/source-file';
import { oneLine } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { commandEnvironment } from '../../../platform/workspace/commands/environment';
import { findShells, thisMachine } from '../../../platform/workspace/commands/shells';
import { maskOf } from '../../../platform/workspace/secrets';
import { within } from '../../../platform/workspace/timeout';
import type { MachineDefinition } from '../model/machines';
import { Offline } from '../schema/machine';
import { GREETING, VERSION } from './protocol';

const MAX_BANNER = 1 << 16;
const OUTPUT_TAIL_CHARACTERS = 300;
/** How long to wait for the command's exit code and error output after its standard output has closed. */
const EXIT_MS = 1000;
/** A shell's exit codes for a program that it cannot run or cannot find. */
const NOT_FOUND = [126, 127];
/** Exit codes that show the machine was reached: success, and a usage error. Any other may be a network failure. */
const REACHED_MACHINE = [0, 2];

/** The running process of the owner's command that connects to a machine, such as `ssh`. */
export class Transport {
  readonly child: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<unknown>;
  private output = '';

  constructor(
    private readonly machine: MachineDefinition,
    private readonly secrets: string[],
  ) {
    this.child = spawn(findShells(thisMachine()).sh, ['-c', machine.command], {
      // Run outside the repository, which could otherwise supply a program that the command names by a relative path.
      cwd: existsSync(homedir()) ? homedir() : '/',
      // Secrets are removed, because `ssh` and similar tools can forward variables.
      env: commandEnvironment(process.env, secrets),
      // Detached from the terminal, the command cannot prompt, and Ctrl-C cannot kill it before the mission has paused.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.exited = new Promise((resolve) => this.child.on('close', resolve));
    this.child.on('error', (error) => (this.output = error.message));
    this.child.stdin.on('error', () => undefined);
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.output = (this.output + text).slice(-MAX_BANNER);
    });
  }

  /** Waits for the executor's greeting and checks its version. Later output is left unread. */
  async greeting(signal?: AbortSignal): Promise<void> {
    const { name, silenceSeconds } = this.machine;
    const { stdout } = this.child;
    const greeting = new RegExp(`${GREETING}(\\S+)\\r?\\n`);
    let text = '';
    const heard = new Promise<boolean>((resolve) => {
      const hear = (chunk: Buffer): void => {
        text += chunk.toString();
        if (!greeting.test(text) && text.length < MAX_BANNER) return;
        stdout.pause().off('data', hear);
        resolve(true);
      };
      stdout.on('data', hear).on('close', () => resolve(false));
    });
    // Allow extra time for the login and for the executor to start.
    const seconds = Math.max(silenceSeconds, 20);
    const isHeard = await within(seconds * 1000, heard, signal);
    signal?.throwIfAborted();
    if (!isHeard) {
      this.output = text + this.output;
      if (isHeard === false) throw await this.failure();
      throw new Offline(name, `it gave no answer in ${seconds} s${this.outputTail(': ')}`);
    }
    const [before = '', version = ''] = text.split(greeting);
    const banner = this.shown(before);
    if (banner) {
      throw new UserError(
        `The machine ${name} printed ${quote(banner)} on standard output, where only "longhaul executor" may speak. ` +
          "Make its shell's start-up files print nothing for a command, or print to standard error.",
      );
    }
    if (version !== VERSION) {
      throw new UserError(
        `The machine ${name} has Longhaul ${this.shown(version)}, and this one has ${VERSION}. Install the same build on both.`,
      );
    }
  }

  /** Returns the error that explains why the command exited before a connection was made. */
  async failure(): Promise<Error> {
    const { name } = this.machine;
    await within(EXIT_MS, this.exited);
    const code = this.child.exitCode ?? -1;
    const output = this.outputTail(': ').replace(/\.$/, '');
    if (NOT_FOUND.includes(code)) {
      return new UserError(
        `The command of the machine ${name} names a program that was not found${output}. ` +
          'A command over SSH gets a short PATH, so give the whole path of "longhaul", and of "node" before it.',
      );
    }
    if (!REACHED_MACHINE.includes(code))
      return new Offline(name, this.outputTail() || 'its command ended with no answer');
    return new UserError(
      `The command of the machine ${name} ended with no executor at work${output}. It must run "longhaul executor" of ` +
        `version ${VERSION} and pass its standard input on, as "ssh -T" and "docker exec -i" do.`,
    );
  }

  /** Kills the command, after giving the executor `graceMs` to release its lock and exit. */
  async end(graceMs = 0): Promise<void> {
    const { child } = this;
    child.stdin.end();
    child.stdout.resume();
    if (graceMs > 0) await within(graceMs, this.exited);
    if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) {
      try {
        process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
      } catch {
        // The process has just exited by itself.
      }
    }
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  }

  private outputTail(lead = ''): string {
    const words = this.shown(this.output).slice(-OUTPUT_TAIL_CHARACTERS);
    return words && lead + words;
  }

  private shown(text: string): string {
    return oneLine(maskOf(this.secrets)(stripVTControlCharacters(text)).replace(/\p{Cc}/gu, ' '), MAX_BANNER);
  }
}
