import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { missionFile } from '../../../core/agent-folder';
import { snapshotQuotaOf } from '../../../core/options';
import { localOperations, localProvider } from '../../../engine/workspace-provider/local-provider';
import { worktreeDigest } from '../../../features/delivery/run/discard';
import { announce } from '../../../features/pitfalls/cli/project-ledger';
import { backupsOf } from '../../../features/scope/model/edits/backups';
import { plural, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { removeStore } from '../../../platform/store/archive';
import type { MissionStore } from '../../../platform/store/layout';
import { worktreeAt } from '../../../platform/workspace/branches/linked-worktree';
import { unsavedWorkIn } from '../../../platform/workspace/branches/unsaved-work';
import { removeWorktree } from '../../../platform/workspace/branches/worktree';
import { findRepository, type Repository } from '../../../platform/workspace/repository';
import type { Deletion } from '../../client/deletion';
import { workTreeNamed } from '../../client/mission-list';
import { MissionView } from '../../client/mission-view';
import { filesOfMission, isBehindLink, removeFiles } from './record-files';
import { unmergedIn, unsavedSlices } from './unmerged-work';

/** What deleting does to one part of a mission. */
type Part = Partial<Pick<Deletion, 'goes' | 'stays' | 'unmerged' | 'needsDiscard'>> & {
  /** A fingerprint of the content to be removed, for the report's digest. */
  state?: string;
  remove?(): Promise<void> | void;
};

/** Works out what deleting a mission removes and keeps. The caller must hold its lock until `carryOut` is done. */
export async function planDeletion(
  repository: Repository,
  store: MissionStore,
  discardsWork: boolean,
): Promise<{ report: Deletion; carryOut(): Promise<void> }> {
  const view = await MissionView.open(repository, store.id).catch((error: unknown) => {
    if (error instanceof UserError) return undefined;
    throw error;
  });
  const folder = view && !view.isHere ? workTreeNamed(repository, view.mission.worktree) : undefined;
  const home = (folder !== undefined && (await findRepository(folder))) || repository;
  // The journal is removed last, so that a deletion that fails midway can be retried.
  const parts = [view ? await workOf(view, home, discardsWork) : {}, recordOf(home, store.id), storeOf(store, view)];
  return {
    report: {
      id: store.id,
      title: view?.mission.plan.goal.title ?? store.id,
      goes: parts.toReversed().flatMap(({ goes = [] }) => goes),
      stays: [...parts.flatMap(({ stays = [] }) => stays), ...branchesOf(view), 'your files and the pitfalls'],
      unmerged: parts[0]?.unmerged,
      needsDiscard: parts[0]?.needsDiscard ?? false,
      digest: createHash('sha1')
        .update(JSON.stringify(parts.map(({ goes, state }) => [goes, state])))
        .digest('hex'),
      deleted: false,
    },
    async carryOut() {
      for (const part of parts) await part.remove?.();
    },
  };
}

async function workOf(view: MissionView, home: Repository, discardsWork: boolean): Promise<Part> {
  const {
    place,
    remote: { machine },
  } = view.mission;
  if (machine) {
    const worktree = place ? `, and its worktree ${place.root} unless that was removed` : '';
    return {
      stays: [`on the machine ${machine.name}: its pages and snapshots in ${machine.repository.root}${worktree}`],
    };
  }
  if (!place) return {};
  const remove = (): Promise<void> => removeWorktree(home, place.root);
  if (!(await localOperations(home).hasWorktree(place))) {
    // A folder that git no longer knows cannot be compared, and may not be the mission's any more.
    if (existsSync(place.root)) return { stays: [`the folder ${place.root}, which was its worktree`] };
    const unmerged = unsavedSlices(view);
    return { goes: unmerged ? [unmerged] : [], unmerged, needsDiscard: unmerged !== undefined, remove };
  }
  const unmerged = await unmergedIn(view, home, worktreeAt(home, place));
  const worktree = `its worktree ${place.root}`;
  if (!unmerged) {
    const { output, rebuildable } = await unsavedWorkIn(worktreeAt(home, place));
    const ignored = [...output, ...rebuildable];
    const more = ignored.length > 0 ? `, with what was built or installed there (${someOf(ignored, 10)})` : '';
    return { goes: [`${worktree}, which holds no unmerged work${more}`], remove };
  }
  const words = [`${worktree}, with ${unmerged}`];
  if (!discardsWork) return { stays: words, unmerged };
  const provider = localProvider(home, []);
  const quotaBytes = snapshotQuotaOf(view.mission.options);
  const workspace = provider.workspace({ mission: view.store.id, place, quotaBytes });
  // A worktree that cannot be read must still be deletable, and `unmerged` has said that it was not compared.
  const state = await worktreeDigest(provider, workspace, place).catch(() => 'unreadable');
  return { goes: words, unmerged, state, remove };
}

function recordOf(home: Repository, id: string): Part {
  const folder = missionFile(id, '');
  if (!existsSync(join(home.root, folder))) return {};
  if (isBehindLink(home.root, id)) return { stays: [`${folder}, which is reached through a link`] };
  const { ours, theirs } = filesOfMission(home.root, id);
  return {
    goes: ours.length > 0 ? [`its plan, notes and reports: ${plural(ours.length, 'file')} in ${folder}`] : [],
    stays: theirs.length > 0 ? [`your own files in ${folder}: ${someOf(theirs, 5)}`] : [],
    async remove() {
      for (const name of ours) await announce(home, missionFile(id, name));
      removeFiles(home.root, id, ours);
    },
  };
}

function storeOf(store: MissionStore, view: MissionView | undefined): Part {
  const remove = (): void => removeStore(store);
  if (!existsSync(store.journal)) return { remove };
  const undos = view?.mission.delivery.undos.length ?? 0;
  // List the latest backups first, since they are the likeliest to exist nowhere else.
  const backedUp = [...new Set((view ? backupsOf(view.mission) : []).map(({ path }) => path).reverse())];
  return {
    goes: [
      'its journal, conversations and evidence',
      `its snapshots, so no slice can be undone or committed${undos > 0 ? `, and ${plural(undos, 'undo')} cannot be redone` : ''}`,
      ...(backedUp.length > 0 ? [`its backups of ${someOf(backedUp, 5)}`] : []),
    ],
    stays: view ? [] : ['its worktree, if it has one: the journal cannot be read ("git worktree list" shows them)'],
    state: String(view?.history.length),
    remove,
  };
}

function branchesOf(view: MissionView | undefined): string[] {
  return (view?.history ?? []).flatMap((event) =>
    event.type === 'slices_committed' ? `the branch ${event.branch}` : [],
  );
}
