import { execFile } from 'node:child_process';
import { ownPath } from './own-path';

export const TIMEOUT_SECONDS = 1800;

export interface GitCall {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  input?: Uint8Array | string;
  /** Stops git once it has printed this much, and returns the output so far. */
  maxBytes?: number;
  timeoutSeconds?: number;
  /** Exit codes besides 0 that do not count as failures. */
  okExitCodes?: number[];
}

export class GitFailure extends Error {
  constructor(
    message: string,
    readonly exitCode: number,
  ) {
    super(message);
  }
}

/**
 * Runs git with no API key in its environment, and returns its standard output. Paths in `args` are taken literally.
 */
export function git(args: string[], call: GitCall): Promise<Buffer> {
  const { input, maxBytes, timeoutSeconds = TIMEOUT_SECONDS, okExitCodes = [] } = call;
  const { args: all, cwd, env } = gitLaunch(args, call);
  const limits = { maxBuffer: maxBytes ?? 2 ** 30, timeout: timeoutSeconds * 1000 };
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(
      'git',
      all,
      { cwd, env, ...limits, encoding: 'buffer', windowsHide: true },
      (error, stdout, stderr) => {
        if (!error || stdout.length === maxBytes || okExitCodes.some((code) => code === error.code)) resolve(stdout);
        else if (error.killed) reject(new Error(`git took more than ${timeoutSeconds} seconds`));
        else if (typeof error.code !== 'number') reject(new Error(error.message));
        else reject(new GitFailure(stderr.toString().trim() || error.message, error.code));
      },
    );
    // Writing fails if git exits before it has read its input. Its exit code then reports the real error.
    stdin?.on('error', () => undefined).end(input);
  });
}

export interface GitLaunch {
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export function gitLaunch(args: string[], { cwd, env }: GitCall): GitLaunch {
  return {
    args: ['-c', 'core.fsmonitor=', ...args],
    cwd,
    env: { ...inherited(), PATH: ownPath(), LC_ALL: 'C', GIT_LITERAL_PATHSPECS: '1', ...env },
  };
}

/** Splits the output of a git command that was run with `-z`. */
export function fieldsOf(output: Buffer, encoding: BufferEncoding = 'utf8'): string[] {
  return output.toString(encoding).split('\0').slice(0, -1);
}

/** Splits paths into groups that fit on a command line, which on Windows holds 32,767 characters. */
export function batchesOf(paths: string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const path of paths) {
    if (path.length > room) {
      batches.push([]);
      room = 24_000;
    }
    batches.at(-1)?.push(path);
    room -= path.length + 3;
  }
  return batches;
}

/** Returns the environment variables that git needs to start and to find the owner's configuration. */
function inherited(): NodeJS.ProcessEnv {
  const system = /^(PATHEXT|SYSTEMROOT|COMSPEC|TMPDIR|TEMP|TMP|LD_LIBRARY_PATH|DEVELOPER_DIR|SUDO_UID)$/i;
  const configuration = /^(HOME|HOMEDRIVE|HOMEPATH|USERPROFILE|XDG_CONFIG_HOME|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM))$/i;
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => system.test(name) || configuration.test(name)),
  );
}
