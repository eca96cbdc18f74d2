export const COMMAND_NAMES = ['install', 'test', 'lint', 'typecheck', 'build'] as const;

export type Commands = Partial<Record<(typeof COMMAND_NAMES)[number], string>>;

/** A folder that may hold a project. Paths are relative to it. */
export interface Folder {
  /** The folder's path with a trailing slash, or '' for the root. */
  prefix: string;
  /** All files below the folder that git does not ignore. */
  files: string[];
  /** Whether any of `paths` is among `files`. */
  has(...paths: string[]): boolean;
  /** Reads a file with LF line endings. Returns '' if it is missing or cannot be read. */
  text(path: string): Promise<string>;
  entries(path: string): Promise<string[]>;
  /** Runs a command to find out which tools are installed. Never use it to run the project's own code. */
  succeeds(command: string): Promise<boolean>;
}
