import type { WorkPlace } from '../../core/events';
import type { Move } from '../../core/slices';
import type { Snapshot } from '../../core/snapshot';
import type { MergedTrees, MergeRequest } from '../../platform/workspace/branches/merge-branch';
import type { CommitRequest, Committed } from '../../platform/workspace/branches/commits';
import type { LooseWork } from '../../platform/workspace/branches/unsaved-work';
import type { ProofCommit } from '../../platform/workspace/branches/mission-branch';
import type { WorktreeRequest } from '../../platform/workspace/branches/worktree';
import type { Skill } from '../../platform/workspace/files/skill-files';
import type { Repository } from '../../platform/workspace/repository';
import type { Repair, RepairRequest } from '../../platform/workspace/snapshots/repair';
import type { Workspace } from '../../platform/workspace/workspace';

/** Where a mission's code is: on this machine or another. Nothing else in the runner touches the code's own files. */
export interface WorkspaceProvider extends Folder {
  /** The owner's folder, by the paths of its machine. */
  repository: Repository;
  /** With no mission, it is for what takes no snapshots. */
  workspace(of?: WorkspaceOf): Workspace;
  /** Only on another machine. */
  link?: MachineLink;
  close(): Promise<void>;
}

/** The connection to another machine. Once it is lost, every call throws `Offline` until `reconnect` succeeds. */
export interface MachineLink {
  readonly name: string;
  /** Called when a working connection ends. */
  onLost?: (reason: string) => void;
  /** Connects, unless an attempt has been made already. */
  line(): Promise<unknown>;
  /** Locks the work tree on that machine, now and after each reconnection. */
  hold(holding: { mission: string; place?: WorkPlace }): Promise<void>;
  reconnect(signal: AbortSignal): Promise<void>;
}

export interface WorkspaceOf {
  mission?: string;
  /** A worktree, in place of the owner's folder. */
  place?: WorkPlace;
  quotaBytes?: number;
}

/** What is done to a repository besides the work in it. Like `Workspace`, it is asynchronous and over plain data. */
export interface Folder {
  hasCommits(): Promise<boolean>;
  addWorktree(request: WorktreeRequest): Promise<Repository>;
  hasWorktree(place: WorkPlace): Promise<boolean>;
  looseWork(place: WorkPlace): Promise<LooseWork>;
  removeWorktree(root: string): Promise<void>;
  commitSlices(mission: string, request: Omit<CommitRequest, 'snapshotDir'>): Promise<Committed>;

  presentBranch(): Promise<string | undefined>;
  tipOf(branch: string, remote?: string): Promise<string | undefined>;
  sharedCommit(place: WorkPlace, commit: string, merged: string[]): Promise<string>;
  mergedTrees(mission: string, place: WorkPlace, request: Omit<MergeRequest, 'snapshotDir'>): Promise<MergedTrees>;
  draftCommit(place: WorkPlace, request: ProofCommit): Promise<string>;
  moveBranch(place: WorkPlace, branch: string, commit: string): Promise<void>;
  pushBranch(remote: string, branch: string, commit: string): Promise<void>;
  deleteBranch(branch: string): Promise<void>;

  repairSnapshots(mission: string, request: RepairRequest): Promise<Repair>;
  /** Undefined when the snapshot has no such file. */
  snapshotFile(mission: string, snapshot: Snapshot, path: string): Promise<Uint8Array | undefined>;
  /** For the owner to read, as is the next. */
  patch(mission: string, move: Move): Promise<string>;
  /** The changes of these files, from the tree `before` to the disk as it is now. */
  patchToDisk(mission: string, files: { path: string; before: Snapshot }[], place?: WorkPlace): Promise<string>;
  /** The time after which no command of this mission was running. */
  lastHeartbeat(mission: string): Promise<number>;

  skills(place?: WorkPlace): Promise<Skill[]>;
  /** The real path, if this one lies in a skill's folder outside the work tree. */
  inSkill(path: string, place?: WorkPlace): Promise<string | undefined>;
  skillText(path: string): Promise<string>;
}
