import type { WorkPlace } from '../../core/events';
import { MAX_PATCH_BYTES } from '../../core/slices';
import { lastHeartbeat } from '../../platform/store/heartbeat';
import { missionStore } from '../../platform/store/layout';
import { commitSlices, draftSlices } from '../../platform/workspace/branches/commits';
import { runByHooks } from '../../platform/workspace/branches/hook-files';
import { reconnectWorktree, worktreeAt } from '../../platform/workspace/branches/linked-worktree';
import { mergeBaseOf, mergedTrees } from '../../platform/workspace/branches/merge-branch';
import {
  currentBranch,
  deleteBranch,
  draftCommit,
  moveBranch,
  pushBranch,
  subjectsOf,
  tipOf,
} from '../../platform/workspace/branches/mission-branch';
import { switchBranch } from '../../platform/workspace/branches/switch-branch';
import { unsavedWorkIn } from '../../platform/workspace/branches/unsaved-work';
import { addWorktree, removeWorktree } from '../../platform/workspace/branches/worktree';
import { inSkill, skillFileText, skillsIn } from '../../platform/workspace/files/skill-files';
import { openWorkspace } from '../../platform/workspace/local-workspace';
import { hasCommits, type Repository } from '../../platform/workspace/repository';
import { repairStore } from '../../platform/workspace/snapshots/repair';
import { readSnapshotFile, snapshotPatch } from '../../platform/workspace/snapshots/snapshot-reader';
import { describeSystem } from '../../platform/workspace/system';
import { patchToDisk } from './disk-patch';
import type { RepositoryOperations, WorkspaceProvider } from './provider';

/** The provider for code on this machine. `secrets` are kept from commands, and masked in results. */
export function localProvider(repository: Repository, secrets: string[]): WorkspaceProvider {
  return {
    ...localOperations(repository),
    repository,
    workspace: ({ mission = '-', place, quotaBytes } = {}) =>
      openWorkspace(place ? worktreeAt(repository, place) : repository, {
        snapshotDir: missionStore(repository.commonDir, mission).snapshots,
        secrets,
        quotaBytes,
        owner: repository,
      }),
    close: () => Promise.resolve(),
  };
}

export function localOperations(repository: Repository): RepositoryOperations {
  const { root, commonDir } = repository;
  const snapshotsOf = (mission: string): string => missionStore(commonDir, mission).snapshots;
  const rootsOf = (place?: WorkPlace): { root: string; work: string } => ({ root, work: place?.root ?? root });
  return {
    system: () => Promise.resolve(describeSystem(process.platform, process.arch)),
    hasCommits: () => hasCommits(repository),
    addWorktree: (request) => addWorktree(repository, request),
    hasWorktree: (place) => reconnectWorktree(repository, place),
    unsavedWork: (place) => unsavedWorkIn(worktreeAt(repository, place)),
    removeWorktree: (worktree) => removeWorktree(repository, worktree),
    commitSlices: (mission, request) => commitSlices(repository, { ...request, snapshotDir: snapshotsOf(mission) }),
    draftSlices: (mission, request) => draftSlices(repository, { ...request, snapshotDir: snapshotsOf(mission) }),
    runByHooks: (action, paths) => runByHooks(repository, action, paths),
    switchBranch: (request) => switchBranch(repository, request),
    subjectsOf: (revision, count) => subjectsOf(repository, revision, count),

    currentBranch: () => currentBranch(repository),
    tipOf: (branch, remote) => tipOf(repository, branch, remote),
    mergeBaseOf: (place, commit, merged) => mergeBaseOf(worktreeAt(repository, place), commit, merged),
    mergedTrees: (mission, place, request) =>
      mergedTrees(worktreeAt(repository, place), { ...request, snapshotDir: snapshotsOf(mission) }),
    draftCommit: (place, request) => draftCommit(repository, worktreeAt(repository, place), request),
    moveBranch: (place, branch, commit) => moveBranch(worktreeAt(repository, place), branch, commit),
    pushBranch: (remote, branch, commit, advice) => pushBranch(repository, remote, branch, commit, advice),
    deleteBranch: (branch) => deleteBranch(repository, branch),

    repairSnapshots: (mission, request) => repairStore(repository, snapshotsOf(mission), request),
    snapshotFile: (mission, snapshot, path) => readSnapshotFile(snapshotsOf(mission), snapshot, path),
    patch: async (mission, { from, to, paths }) =>
      paths.length === 0 ? '' : snapshotPatch(snapshotsOf(mission), from, to, { paths, maxBytes: MAX_PATCH_BYTES }),
    patchToDisk: (mission, files, place) => patchToDisk(snapshotsOf(mission), rootsOf(place).work, files),
    lastHeartbeat: (mission) => Promise.resolve(lastHeartbeat(missionStore(commonDir, mission))),

    skills: (place) => Promise.resolve(rootsOf(place)).then(skillsIn),
    inSkill: (path, place) => Promise.resolve(rootsOf(place)).then((roots) => inSkill(roots, path)),
    skillText: (path) => Promise.resolve(path).then(skillFileText),
  };
}
