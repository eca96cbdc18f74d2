import type { Service } from '../../../core/plan';
import type { Snapshot } from '../../../core/snapshot';
import type { Command, CommandResult, HostsTried, ServiceFault } from '../workspace';

/**
 * A copy of the project outside the owner's folder, in which a proof runs its commands. It is kept between proofs, so
 * that packages are installed again only when a manifest changes. Like `Workspace`, it takes and returns plain data.
 */
export interface Checkout {
  /**
   * Makes the files exactly `tree`, plus what `install` makes and the ignored files that the project asks for. Returns
   * the result of `install` if it had to run, and the hosts that it tried even if it ran earlier.
   */
  switchTo(tree: Snapshot, signal: AbortSignal): Promise<{ install?: InstallResult; hosts?: HostsTried }>;
  /** Runs a command in the checkout, inside the sandbox if there is one. */
  run(
    command: Pick<Command, 'command' | 'cwd' | 'env' | 'hidden' | 'timeoutSeconds'>,
    signal: AbortSignal,
  ): Promise<CommandResult>;
  /** Like `run`, and notes whether the build has an effect outside the checkout. It may start the command twice. */
  runBuild: Checkout['run'];
  /**
   * Returns what commands have done to the files since `switchTo`: the tree's files that they changed or removed, and
   * the new paths that git does not ignore. A folder that is new as a whole is one path, which ends with a slash.
   */
  changedFiles(): Promise<{ rewritten: string[]; added: string[] }>;
  /**
   * Keeps a copy, under this name, of the untracked files that commands have written since `switchTo`. It keeps none if
   * they are very large, if one links out of the checkout, if commands also removed some, or if a build may have had
   * an effect outside the checkout.
   */
  saveBuild(name: string): Promise<void>;
  /** Puts back the files that were saved under this name. Returns false if they are not at hand: only the last few are kept. */
  restoreBuild(name: string): Promise<boolean>;
  /** Like `Workspace.startServices`. They run until `stopServices`, `switchTo` or `close`. */
  startServices(services: Service[], signal: AbortSignal): Promise<ServiceFault | undefined>;
  stopServices(): Promise<void>;
  /** Returns the ports of this machine at which a server answers that runs other files of the repository, if that is known. */
  portsOfOtherTrees(): Promise<number[]>;
  /** The checkout's root as commands see it. */
  readonly root: string;
  /** The sandbox that commands run in, or why there is none. Without one, nothing stops them from writing elsewhere. */
  readonly sandbox: { name: string } | { missing: string };
  /** An absolute folder outside the checkout that commands can write, for test reports. `switchTo` empties it. */
  readonly scratch: string;
  /**
   * Reads the files that match a glob. The glob and the paths are relative to the root, or absolute inside `scratch`.
   */
  readFiles(glob: string): Promise<{ path: string; text: string; modifiedAt: number }[]>;
  /** Writes a file in `scratch`, and returns its absolute path. */
  writeScratch(name: string, text: string): Promise<string>;
  /** Releases the checkout for the next proof. */
  close(): Promise<void>;
}

/** `command` is given if only that part of the install had to run. */
export type InstallResult = CommandResult & { command?: string };
