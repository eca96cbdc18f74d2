import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { missionFile, PLAN_FILES } from '../../core/agent-folder';
import type { PauseCause } from '../../features/steering/schema';
import { UserError } from '../../lib/user-error';
import { stampOf } from '../../platform/store/journal-reader';
import { filesOnlyIds, missionIds, type MissionStore, missionStore, worktreeOf } from '../../platform/store/layout';
import { runnerPid } from '../../platform/store/lock-holder';
import type { Repository } from '../../platform/workspace/repository';
import { statusReport, type StatusReport } from '../../reports/status-report';
import type { MissionView } from './mission-view';

/** One entry of `list --json`. An unreadable mission has an `error`, so that the others can still be listed. */
export type Listed = { id: string; archived: boolean } & (Readable | { error: string });

interface Readable extends StatusReport {
  /** Null for a mission that has files but no journal. */
  startedAt: string | null;
  /** The work tree that the mission was started in, if it is not the current one and still exists. */
  elsewhere: string | null;
  /** Null unless the mission is paused. */
  pauseCause: PauseCause | null;
}

/** Returns the ids of all missions, oldest first, including archived ones and those without a journal. */
export function everyMission(repository: Repository): string[] {
  return [...filesOnlyIds(repository), ...missionIds(repository.commonDir)].sort();
}

export function isArchived({ commonDir }: Repository, id: string): boolean {
  return existsSync(missionStore(commonDir, id).archived);
}

/** Returns a cache key that changes whenever the mission's listing may have changed. */
export async function missionStamp({ root, commonDir }: Repository, id: string): Promise<string> {
  const { journal, archived, lock } = missionStore(commonDir, id);
  const source = existsSync(journal) ? journal : join(root, missionFile(id, PLAN_FILES.goal));
  return `${stampOf(source, archived)} ${await runnerPid(lock)}`;
}

/** What the list of missions needs from a mission's state. */
export interface Summary {
  report: StatusReport;
  startedAt: string;
  /** The work tree that the mission was started in, as `worktreeOf` names it. */
  startedIn: string;
  pauseCause: PauseCause | null;
}

export function summaryOf({ mission, runnerPid }: MissionView): Summary {
  return {
    report: statusReport(mission, runnerPid),
    startedAt: mission.startedAt,
    startedIn: mission.worktree,
    pauseCause: !mission.proof && mission.halt?.status === 'paused' ? mission.halt.cause : null,
  };
}

export function listingOf(repository: Repository, store: MissionStore, summary: Summary): Listed {
  const { report, startedAt, startedIn, pauseCause } = summary;
  const isRemoved = report.worktree !== null && !report.machine && !existsSync(report.worktree);
  return {
    ...report,
    worktree: isRemoved ? null : report.worktree,
    archived: isArchived(repository, store.id),
    startedAt: existsSync(store.journal) ? startedAt : null,
    elsewhere: startedIn === worktreeOf(repository) ? null : (workTreeNamed(repository, startedIn) ?? null),
    pauseCause,
  };
}

export function unreadable(repository: Repository, id: string, error: unknown): Listed {
  if (!(error instanceof UserError)) throw error;
  return { id, archived: isArchived(repository, id), error: error.message };
}

/** Finds the work tree that `worktreeOf` gives this name, from git's own record of its work trees. */
export function workTreeNamed({ commonDir }: Repository, name: string): string | undefined {
  if (name === '') return dirname(commonDir);
  const gitDir = join(commonDir, name);
  if (!existsSync(join(gitDir, 'gitdir'))) return undefined;
  const link = resolve(gitDir, readFileSync(join(gitDir, 'gitdir'), 'utf8').trim());
  return existsSync(link) ? dirname(link) : undefined;
}
