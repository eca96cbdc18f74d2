import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { findProgram, thisMachine } from '../../platform/workspace/commands/shells';
import { isInWorkTree } from '../../platform/workspace/own-path';

const OLDEST_NODE = 20;

/**
 * Returns an installed Node to run a mission on in place of the editor's own, if that is needed and there is one. On
 * Windows, the editor's updater ends every process that runs the editor's program, which a runner otherwise does.
 */
export async function lastingNode(platform: NodeJS.Platform): Promise<string | undefined> {
  const found = platform === 'win32' && findProgram('node.exe', thisMachine());
  if (!found) return undefined;
  // A version manager's stand-in picks its Node by the working folder, so it is asked which program it ran.
  const answer = await new Promise<string>((resolve) => {
    const script = 'process.versions.node + String.fromCharCode(32) + process.execPath';
    execFile(found, ['-p', script], { timeout: 10_000, windowsHide: true }, (_, stdout) => resolve(stdout));
  }).catch(() => '');
  const program = usableNode(answer);
  return program && !isInWorkTree(dirname(program)) ? program : undefined;
}

/** Reads a Node's version and path, and returns the path if the runner works on that version. */
export function usableNode(answer: string): string | undefined {
  const [, major, program] = /^(\d+)\.\S+ (.+)$/.exec(answer.trim()) ?? [];
  return Number(major) >= OLDEST_NODE ? program : undefined;
}
