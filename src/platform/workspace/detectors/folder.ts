export const COMMAND_NAMES = ['install', 'test', 'lint', 'typecheck', 'build'] as const;

export type Commands = Partial<Record<(typeof COMMAND_NAMES)[number], string>>;

/** A folder that may hold a project. Paths are relative to it. */
export interface Folder {
  /** Its path with a final slash, or '' for the root. */
  prefix: string;
  /** All below it that git does not ignore. */
  files: string[];
  /** Whether any of these is among its files. */
  has(...paths: string[]): boolean;
  /** With LF endings. Empty when the file is missing or cannot be read. */
  text(path: string): Promise<string>;
  entries(path: string): Promise<string[]>;
  /** For asking what the machine has. Never for the project's own code. */
  succeeds(command: string): Promise<boolean>;
}
