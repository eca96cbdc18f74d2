import { statusOf } from '../../app/status';
import { newEditsOf, patternOf } from '../../core/calibration';
import { assertionsOf } from '../../core/checks';
import { MAX_IMAGES_AT_ONCE } from '../../core/image';
import { activeSlices, changedPathsOf, type Mission } from '../../core/mission';
import type { Inheritance } from '../../features/planning/schema/follow-up';
import { remarksOf } from '../../features/review/schema/review';
import { UserError } from '../../lib/user-error';
import { loadAttachment, saveAttachment } from '../../platform/store/attachment-files';
import { JournalReader } from '../../platform/store/journal-reader';
import { findMission, type MissionStore, missionStore } from '../../platform/store/layout';
import type { Repository } from '../../platform/workspace/repository';

/** How many of the owner's messages, and of their corrections, a chain of follow-ups carries along. */
const MAX_REMARKS = 30;

/** Reads what a follow-up takes over from the mission `wanted`. Throws if that mission cannot be followed yet. */
export function inheritFrom(
  repository: Repository,
  wanted: string,
  machine: string | undefined,
): { inheritance: Inheritance; warnings: string[] } {
  if (!wanted.trim())
    throw new UserError('A follow-up needs the id of a mission. "longhaul list --all" shows their ids.');
  const { mission } = new JournalReader(findMission(repository.commonDir, wanted).journal);
  const { id, proof, place, delivery } = mission;
  if (!proof)
    throw new UserError(
      `Mission ${id} is ${statusOf(mission).status}, and only one that is done can have a follow-up. Carry it on with: longhaul resume ${id}`,
    );
  const itsMachine = mission.remote.machine?.name;
  if (itsMachine !== machine)
    throw new UserError(
      `Mission ${id} worked on ${itsMachine ? `the machine ${itsMachine}` : 'this machine'}, so its follow-up must too.`,
    );
  const isElsewhere = place && (!delivery.applied || delivery.hasUnappliedSlices) && proof.end?.changes.length !== 0;
  const branch = delivery.committed?.isOutdated === false ? delivery.committed.branch : undefined;
  if (isElsewhere && !branch)
    throw new UserError(
      `The result of mission ${id} is still in its worktree, and a follow-up starts from your folder. Bring it in with "longhaul apply --mission ${id}" first.`,
    );
  const warnings = isElsewhere
    ? [
        `The result of mission ${id} is on the branch ${branch}. The follow-up starts from your folder, which must have it.`,
      ]
    : [];
  return { inheritance: inheritanceOf(mission), warnings };
}

/** Copies the inherited images, so that the follow-up still has them once the earlier mission is deleted. */
export function copyImages({ commonDir }: Repository, { id, images }: Inheritance, store: MissionStore): void {
  for (const attachment of images) {
    const image = loadAttachment(missionStore(commonDir, id), attachment);
    if (image) saveAttachment(store, image);
  }
}

function inheritanceOf(mission: Mission): Inheritance {
  const { id, plan, planning, notes, review, goalImages } = mission;
  const { after } = planning;
  // The owner's notes go along as notes, and a message whose amendment they declined no longer holds.
  const left = new Set([...notes.unlisted, ...notes.entries.map(({ relay }) => relay), ...planning.overruled]);
  const said = mission.instructions.filter(({ kind, seq }) => ['message', 'answer'].includes(kind) && !left.has(seq));
  const corrections = review.history.flatMap((each) => {
    const edits = newEditsOf(mission, each);
    return [...remarksOf(each), ...(edits ? [`They made these edits by hand:\n${edits.trimEnd()}`] : [])];
  });
  const images = [...(after?.images ?? []), ...goalImages, ...said.flatMap((each) => each.images ?? [])];
  const changed = changedPathsOf(activeSlices(mission));
  return {
    id,
    title: plan.goal.title,
    assertions: assertionsOf(mission, null).map((each) => ({ ...each, kind: 'keep' })),
    notes: notes.entries.filter(({ kind }) => kind !== 'todo').map(({ role, kind, text }) => ({ role, kind, text })),
    said: [...(after?.said ?? []), ...said.map(({ text }) => text)].slice(-MAX_REMARKS),
    corrections: [...(after?.corrections ?? []), ...corrections].slice(-MAX_REMARKS),
    patternPaths: patternOf(mission)?.paths ?? after?.patternPaths ?? [],
    changedPaths: [...new Set([...(after?.changedPaths ?? []), ...changed])],
    excludedTests: mission.validation.excluded,
    images: [...new Map(images.map((each) => [each.digest, each])).values()].slice(-MAX_IMAGES_AT_ONCE),
  };
}
