import type { WorkPlace } from '../../core/events';
import type { Move } from '../../core/slices';
import type { Snapshot } from '../../core/snapshot';
import type { CommitRequest, Committed, DraftRequest } from '../../platform/workspace/branches/commits';
import type { GitAction } from '../../platform/workspace/branches/committer';
import type { MergedTrees, MergeRequest } from '../../platform/workspace/branches/merge-branch';
import type { ProofCommit } from '../../platform/workspace/branches/mission-branch';
import type { SwitchRequest } from '../../platform/workspace/branches/switch-branch';
import type { UnsavedWork } from '../../platform/workspace/branches/unsaved-work';
import type { WorktreeRequest } from '../../platform/workspace/branches/worktree';
import type { Skill } from '../../platform/workspace/files/skill-files';
import type { Repository } from '../../platform/workspace/repository';
import type { Repair, RepairRequest } from '../../platform/workspace/snapshots/repair';
import type { Workspace } from '../../platform/workspace/workspace';

/** Access to a mission's code, on this machine or another. The runner reaches the code's files only through this. */
export interface WorkspaceProvider extends RepositoryOperations {
  /** The owner's repository, with paths as they are on the machine that has it. */
  repository: Repository;
  /** Opens a work tree. Without a mission, it must not be used to take snapshots. */
  workspace(of?: WorkspaceOf): Workspace;
  /** Present only if the code is on another machine. */
  link?: MachineLink;
  close(): Promise<void>;
}

/** The connection to another machine. Once it is lost, every call throws `Offline` until `reconnect` succeeds. */
export interface MachineLink {
  readonly name: string;
  /** Called when a working connection ends. */
  onLost?: (reason: string) => void;
  /** Connects, unless an attempt has been made already. */
  connection(): Promise<unknown>;
  /** Locks the work tree on that machine, now and after each reconnection. */
  hold(holding: { mission: string; place?: WorkPlace }): Promise<void>;
  reconnect(signal: AbortSignal): Promise<void>;
}

export interface WorkspaceOf {
  mission?: string;
  /** A linked worktree to open instead of the owner's folder. */
  place?: WorkPlace;
  quotaBytes?: number;
}

/**
 * Operations on a repository that are not edits or commands in a work tree. Like `Workspace`, they are asynchronous and
 * use only plain data, so that they can be forwarded to another machine.
 */
export interface RepositoryOperations {
  /** Names the machine's operating system and processor, for a model. */
  system(): Promise<string>;
  hasCommits(): Promise<boolean>;
  addWorktree(request: WorktreeRequest): Promise<Repository>;
  hasWorktree(place: WorkPlace): Promise<boolean>;
  unsavedWork(place: WorkPlace): Promise<UnsavedWork>;
  removeWorktree(root: string): Promise<void>;
  commitSlices(mission: string, request: Omit<CommitRequest, 'snapshotDir'>): Promise<Committed>;
  draftSlices(mission: string, request: Omit<DraftRequest, 'snapshotDir'>): Promise<string>;
  runByHooks(action: GitAction, paths: string[]): Promise<string[]>;
  switchBranch(request: SwitchRequest): Promise<string[]>;
  subjectsOf(revision: string, count: number): Promise<string[]>;

  currentBranch(): Promise<string | undefined>;
  tipOf(branch: string, remote?: string): Promise<string | undefined>;
  mergeBaseOf(place: WorkPlace, commit: string, merged: string[]): Promise<string>;
  mergedTrees(mission: string, place: WorkPlace, request: Omit<MergeRequest, 'snapshotDir'>): Promise<MergedTrees>;
  draftCommit(place: WorkPlace, request: ProofCommit): Promise<string>;
  moveBranch(place: WorkPlace, branch: string, commit: string): Promise<void>;
  pushBranch(remote: string, branch: string, commit: string, advice: string): Promise<void>;
  deleteBranch(branch: string): Promise<void>;

  repairSnapshots(mission: string, request: RepairRequest): Promise<Repair>;
  /** Returns undefined if the snapshot has no such file. */
  snapshotFile(mission: string, snapshot: Snapshot, path: string): Promise<Uint8Array | undefined>;
  /** Returns a patch between two snapshots, for display. */
  patch(mission: string, move: Move): Promise<string>;
  /** Returns a patch for display, from each file's snapshot `before` to what is on disk now. */
  patchToDisk(mission: string, files: { path: string; before: Snapshot }[], place?: WorkPlace): Promise<string>;
  /** Returns the last time at which a command of this mission may have been running. */
  lastHeartbeat(mission: string): Promise<number>;

  skills(place?: WorkPlace): Promise<Skill[]>;
  /** Returns the real path if `path` is in a skill's folder outside the work tree, and otherwise undefined. */
  inSkill(path: string, place?: WorkPlace): Promise<string | undefined>;
  skillText(path: string): Promise<string>;
}
