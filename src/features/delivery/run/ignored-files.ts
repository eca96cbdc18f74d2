import { UserError } from '../../../lib/user-error';
import type { Workspace } from '../../../platform/workspace/workspace';

const MAX_BYTES = 100 << 20;

/**
 * Returns the paths whose file in the worktree is missing or different in the owner's folder, or cannot be compared.
 */
export async function differingFiles(paths: string[], worktree: Workspace, home: Workspace): Promise<string[]> {
  const differing: string[] = [];
  for (const path of new Set(paths)) {
    try {
      const [made, owners] = await Promise.all([worktree, home].map((each) => each.readBytes(path, MAX_BYTES)));
      if (made && (!owners || Buffer.compare(made, owners) !== 0)) differing.push(path);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      differing.push(path);
    }
  }
  return differing;
}
