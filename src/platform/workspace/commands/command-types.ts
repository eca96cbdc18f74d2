import type { Service } from '../../../core/plan';
import type { Fence } from '../../../core/scope';
import type { SecretAccess } from '../../../core/withheld';

export interface ReadOnly {
  /** The paths that stayed read-only for the whole command. */
  held: string[];
  /**
   * Paths that were read-only when the command began, but whose file or folder another program has since replaced. On
   * Linux that removes the protection.
   */
  replaced: string[];
}

export interface Command {
  command: string;
  timeoutSeconds: number;
  /** The command's standard input, which is empty by default. */
  input?: string;
  /** The working folder. If it does not exist, the exit code is 127. */
  cwd?: string;
  /**
   * Runs the command in the OS sandbox, with what this fence forbids read-only. Requires that `sandbox()` finds one.
   */
  confine?: Fence;
  /**
   * Globs, as in `Query.exclude`, of files that are empty or unreadable in the sandbox. Applies only with `confine`,
   * or to the ignored files of a `checkout`.
   */
  hidden?: string[];
  /** Folders outside the repository that the owner lets a sandboxed command write. Each is absolute, or begins with `~`. */
  allowWrite?: string[];
  /** Which of the owner's credentials the command gets. A `checkout` decides that for its own commands. */
  access?: SecretAccess;
  /** The hosts that a sandboxed command may reach besides loopback, package sources and those in `sandbox.yaml`. */
  hosts?: string[];
  /** Variables to add to the environment. An undefined value removes one. */
  env?: Record<string, string | undefined>;
  /**
   * Makes the command that `start` runs a peer: a program to exchange lines with through `writeLine` and `readLine`.
   * Only its standard error counts as output. In the sandbox, a peer can write to the home folder.
   */
  isPeer?: boolean;
  /** The folder of the relay that this peer may reach. The sandbox hides all others. */
  relayFolder?: string;
  /** With `confine`, makes the whole work tree read-only. */
  isReadOnly?: boolean;
  /** The handle of an open checkout to run in, instead of the work tree. Its own sandbox applies, and `confine` does not. */
  checkout?: number;
}

export interface RelayProgram {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** A private folder outside the repository, which lasts as long as the relay. */
  folder: string;
}

export interface HostsTried {
  /** The hosts that the sandbox refused, if any. */
  refused?: string[];
  /** The hosts that an install with `learnsHosts` reached. */
  reached?: string[];
}

export interface CommandResult extends HostsTried {
  /** 128 plus the signal's number if a signal ended the command, and 124 if it timed out. */
  exitCode: number;
  timedOut: boolean;
  /** Standard output and error, interleaved and without terminal codes. The middle of huge output is left out. */
  output: string;
  seconds: number;
}

/** A piece of output, or the command's ending. Output is cleaned as in `CommandResult`, but none is left out. */
export type Progress = { output: string } | CommandEnding;

export interface CommandEnding extends Omit<CommandResult, 'output'> {
  /** `end` was called before the command was over. */
  stopped: boolean;
  /** The shell has exited, but processes that it started are still running. */
  leftRunning: boolean;
}

export interface ServiceRequest extends Pick<Command, 'confine' | 'allowWrite' | 'access' | 'hosts' | 'env'> {
  services: Service[];
  /** How long each service has to become healthy. */
  waitSeconds: number;
}

export interface ServiceFault {
  service: string;
  /** `busy`: the service's port was already taken. `failed`: the service exited, or did not become healthy. */
  kind: 'busy' | 'failed';
  message: string;
  output: string;
}
