import type { Mission } from '../../../core/mission';
import type { Outcome } from '../../../core/owner-command';
import type { Session } from '../../../engine/session';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import type { GitAction } from '../../../platform/workspace/branches/committer';

const PATHS_SHOWN = 10;

/** Git runs hooks and filters with the owner's rights, so they run an agent's files only if the owner has said so. */
export async function refuseUntrustedHooks(session: Session, action: GitAction): Promise<void> {
  const paths = await untrusted(session, action);
  if (paths.length === 0) return;
  const verb = action === 'draft' ? 'commit' : action;
  throw new UserError(
    `Git's hooks or filters for a ${verb} would run what the mission changed, outside the sandbox: ${someOf(paths, PATHS_SHOWN)}. ` +
      'Read those changes. To allow them, run "longhaul trust-hooks", and try again.',
  );
}

export async function trustHooks(session: Session): Promise<Outcome> {
  const found = await Promise.all((['commit', 'switch', 'push'] as const).map((each) => untrusted(session, each)));
  const paths = [...new Set(found.flat())];
  if (paths.length === 0) return { text: "Git's hooks run no file of the mission's that you have not allowed." };
  session.record({ type: 'hooks_trusted', paths });
  return {
    text: `Git's hooks may run these outside the sandbox, until an agent changes them again: ${someOf(paths, 50)}.`,
  };
}

async function untrusted({ mission, provider }: Session, action: GitAction): Promise<string[]> {
  const { place, delivery } = mission;
  // A push runs its hook in the owner's folder, which has a worktree's files only after an apply or a switch.
  if (action === 'push' && place && !delivery.applied) {
    const hasSwitched = delivery.committed && delivery.committed.branch === (await provider.currentBranch());
    if (!hasSwitched) return [];
  }
  const paths = agentsFiles(mission).filter((path) => !delivery.trusted.has(path));
  return paths.length > 0 ? provider.runByHooks(action, paths) : [];
}

/** Lists the files that this mission or the one that it follows has changed, except where that is all undone. */
function agentsFiles({ slices, development, planning, delivery }: Mission): string[] {
  const pathsOf = (undone: boolean): Set<string> =>
    new Set(slices.flatMap((slice) => (slice.undone === undone ? [...slice.touched] : [])));
  // An undo in a worktree leaves what was applied to the owner's folder.
  const [gone, kept] = [delivery.applied ? new Set() : pathsOf(true), pathsOf(false)];
  const own = [...development.touched, ...development.ignored].filter((path) => kept.has(path) || !gone.has(path));
  return [...own, ...(planning.after?.changedPaths ?? [])];
}
