import { execFile } from 'node:child_process';
import { findProgram, type Machine } from '../../platform/workspace/commands/shells';

const OLDEST_NODE = 20;

/**
 * Returns an installed Node to run a mission on in place of the editor's own, if that is needed and there is one. On
 * Windows, the editor's updater ends every process that runs the editor's program, which a runner otherwise does.
 */
export async function lastingNode(machine: Machine): Promise<string | undefined> {
  const found = machine.platform === 'win32' ? findProgram('node.exe', machine) : undefined;
  if (!found) return undefined;
  // A version manager's stand-in picks its Node by the working folder, so it is asked which program it ran.
  const answer = await new Promise<string>((resolve) => {
    const script = 'process.versions.node + String.fromCharCode(32) + process.execPath';
    execFile(found, ['-p', script], { timeout: 10_000, windowsHide: true }, (_, stdout) => resolve(stdout));
  }).catch(() => '');
  return usableNode(answer);
}

/** Reads a Node's version and path, and returns the path if the runner works on that version. */
export function usableNode(answer: string): string | undefined {
  const [, major, program] = /^(\d+)\.\S+ (.+)$/.exec(answer.trim()) ?? [];
  return Number(major) >= OLDEST_NODE ? program : undefined;
}
