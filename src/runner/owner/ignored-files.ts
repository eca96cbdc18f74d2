import { Refusal } from '../../domain/refusal';
import type { Workspace } from '../../workspace/workspace';

const MAX_BYTES = 100 << 20;

/** Copies those of a worktree's files that the owner's folder lacks. */
export async function copyLacking(paths: Iterable<string>, worktree: Workspace, home: Workspace): Promise<void> {
  for (const path of paths) {
    const [made, owners] = await versionsOf(path, worktree, home);
    if (made && !owners) await home.writeBytes(path, made);
  }
}

/** Those of a worktree's files that the owner's folder lacks in this form, or that cannot be compared. */
export async function differingFiles(paths: string[], worktree: Workspace, home: Workspace): Promise<string[]> {
  const differing: string[] = [];
  for (const path of new Set(paths)) {
    try {
      const [made, owners] = await versionsOf(path, worktree, home);
      if (made && (!owners || Buffer.compare(made, owners) !== 0)) differing.push(path);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      differing.push(path);
    }
  }
  return differing;
}

function versionsOf(path: string, ...workspaces: Workspace[]): Promise<(Uint8Array | undefined)[]> {
  return Promise.all(workspaces.map((each) => each.readBytes(path, MAX_BYTES)));
}
