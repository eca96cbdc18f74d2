import { existsSync } from 'node:fs';
import { posix, win32 } from 'node:path';
import { UserError } from '../../../lib/user-error';
import { isInWorkTree } from '../own-path';

export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  exists(path: string): boolean;
}

export function thisMachine(): Machine {
  return { platform: process.platform, env: process.env, exists: existsSync };
}

/** `sh` runs the supervisor script, since it starts faster and reads no start-up file. That runs the command in `shell`. */
export function findShells(machine: Machine): { sh: string; shell: string } {
  if (machine.platform !== 'win32') return { sh: '/bin/sh', shell: findProgram('bash', machine) ?? '/bin/sh' };

  // The bash on Windows' PATH is usually WSL's, which is in effect another machine. Git Bash is found from git.exe.
  const { env } = machine;
  const git = findProgram('git.exe', machine);
  const launcher = [
    ...(git ? [win32.join(git, '../..'), win32.join(git, '../../..')] : []),
    ...(env.ProgramFiles ? [win32.join(env.ProgramFiles, 'Git')] : []),
    ...(env.LOCALAPPDATA ? [win32.join(env.LOCALAPPDATA, 'Programs/Git')] : []),
  ]
    .map((home) => win32.join(home, 'bin/bash.exe'))
    .find((path) => machine.exists(path));
  if (!launcher) throw new UserError('Commands need Git Bash, which was not found. Install Git for Windows.');
  // The programs in Git's `bin` are Windows launchers. A shell that one starts has its arguments cut at 8,186 characters
  // and their backslashes halved, so the command goes straight from one MSYS program to the next.
  return { sh: win32.join(launcher, '../sh.exe'), shell: '/usr/bin/bash' };
}

/** Searches the PATH, but not its relative folders or those in a work tree, where a command could leave the program. */
export function findProgram(name: string, machine: Machine): string | undefined {
  const paths = machine.platform === 'win32' ? win32 : posix;
  return (machine.env.PATH ?? '')
    .split(paths.delimiter)
    .filter((folder) => paths.isAbsolute(folder) && !isInWorkTree(folder))
    .map((folder) => paths.join(folder, name))
    .find((path) => machine.exists(path));
}

/** Searches the system's own folders, and then the PATH. */
export function findSystemProgram(name: string, machine: Machine): string | undefined {
  return findProgram(name, { ...machine, env: { PATH: `/usr/bin:/bin:${machine.env.PATH}` } });
}
