import { statSync } from 'node:fs';
import type { SessionInfo } from '@agentclientprotocol/sdk';
import type { EventOf } from '../../core/events';
import { UserError } from '../../lib/user-error';
import { JournalReader } from '../../platform/store/journal-reader';
import { missionIds, missionStore, worktreeOf } from '../../platform/store/layout';
import type { Repository } from '../../platform/workspace/repository';
import { isArchived } from '../client/mission-list';

/**
 * Returns the ids of the missions that a session has started, oldest first. A mission's own id names a session too, so
 * that one from a terminal or VS Code can be followed.
 */
export function missionsOfSession(repository: Repository, session: string): string[] {
  return startsIn(repository)
    .filter((start) => start.id === session || start.session === session)
    .map(({ id }) => id);
}

/** Lists the sessions of this work tree by their latest missions, newest first. */
export function listSessions(repository: Repository, cwd: string): SessionInfo[] {
  const starts = startsIn(repository).filter(
    ({ id, worktree }) => worktree === worktreeOf(repository) && !isArchived(repository, id),
  );
  return [...new Map(starts.map((start) => [start.session ?? start.id, start]))]
    .map(([sessionId, { id, plan }]) => ({
      sessionId,
      cwd,
      title: plan.goal.title,
      updatedAt: statSync(missionStore(repository.commonDir, id).journal).mtime.toISOString(),
    }))
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
}

/** Reads the first event of each journal. A damaged one is left out, so that it does not hide the others. */
function startsIn({ commonDir }: Repository): EventOf<'mission_started'>[] {
  return missionIds(commonDir).flatMap((id) => {
    try {
      const { history } = new JournalReader(missionStore(commonDir, id).journal, 1);
      return history.filter((event) => event.type === 'mission_started');
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  });
}
