import { readConfig } from '../../../app/config';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import { git } from '../../../platform/workspace/git';
import type { Repository } from '../../../platform/workspace/repository';

/** Reads `worktree.copy` from the base commit, so that a change cannot ask for the owner's ignored files. */
export async function ignoredToCopy({ root }: Repository, base: string | null): Promise<string[]> {
  if (base === null) return [];
  const bytes = await git(['cat-file', 'blob', `${base}:${AGENT_FOLDER.config}`], { cwd: root, okExitCodes: [128] });
  return readConfig({ name: AGENT_FOLDER.config, bytes }).options.copy ?? [];
}
