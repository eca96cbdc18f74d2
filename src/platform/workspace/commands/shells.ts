import { existsSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { UserError } from '../../../lib/user-error';

export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  exists(path: string): boolean;
}

export function thisMachine(): Machine {
  return { platform: process.platform, env: process.env, exists: existsSync };
}

/** `shell` runs the command. `sh` runs the supervisor script, since it starts faster and reads no start-up file. */
export function findShells(machine: Machine): { sh: string; shell: string } {
  if (machine.platform !== 'win32') return { sh: '/bin/sh', shell: findProgram('bash', machine) ?? '/bin/sh' };

  // The bash on Windows' PATH is usually WSL's, which is in effect another machine. Git Bash is found from git.exe.
  const { env } = machine;
  const git = findProgram('git.exe', machine);
  const shell = [
    ...(git ? [win32.join(git, '../..'), win32.join(git, '../../..')] : []),
    ...(env.ProgramFiles ? [win32.join(env.ProgramFiles, 'Git')] : []),
    ...(env.LOCALAPPDATA ? [win32.join(env.LOCALAPPDATA, 'Programs/Git')] : []),
  ]
    .map((home) => win32.join(home, 'bin/bash.exe'))
    .find((path) => machine.exists(path));
  if (!shell) throw new UserError('Commands need Git Bash, which was not found. Install Git for Windows.');
  return { sh: win32.join(shell, '../sh.exe'), shell };
}

/** Searches the PATH, but not its relative folders, through which a repository could supply the program. */
export function findProgram(name: string, machine: Machine): string | undefined {
  const paths = machine.platform === 'win32' ? win32 : posix;
  return (machine.env.PATH ?? '')
    .split(paths.delimiter)
    .filter((folder) => paths.isAbsolute(folder))
    .map((folder) => paths.join(folder, name))
    .find((path) => machine.exists(path));
}
