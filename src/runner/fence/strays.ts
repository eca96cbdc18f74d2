import type { Actor } from '../../domain/evidence';
import { fenceIn, openStrays, standingsIn } from '../../domain/fence';
import { type Rewrite, sure } from '../../domain/mission';
import { Refusal } from '../../domain/refusal';
import type { Snapshot } from '../../domain/snapshot';
import { someOf } from '../../domain/text';
import { saveEvidence } from '../../store/evidence-files';
import type { Session } from '../session';

const MAX_PATCH_BYTES = 50 << 20;

/** The present tree, with the ignored files under forbidden paths, which can be strays too. */
export function fencedSnapshot({ mission, workspace }: Session): Promise<Snapshot> {
  return workspace.snapshot({ fence: fenceIn(mission), reserved: false });
}

/** Puts these paths back as they were `before`. Whatever is undone is kept first, as a patch with this id. */
export async function setAside(session: Session, change: Rewrite & { id: string; by: Actor | 'owner' }): Promise<void> {
  const { id, by, before, after, paths } = change;
  const patch = await session.workspace.diff(before, after, { paths, maxBytes: MAX_PATCH_BYTES, binary: true });
  saveEvidence(session.store, id, 'patch', patch);
  session.record({ type: 'changes_set_aside', by, evidence: id, before, after, paths });
  await session.workspace.restore(before, paths);
}

/** Takes back changes outside the scope that are still there, and gives the ids of the patches that keep them. */
export async function revertStrays(session: Session, paths: string[], by: 'development' | 'owner'): Promise<string[]> {
  const { mission } = session;
  const open = openStrays(mission);
  const unknown = paths.find((path) => !open.includes(path));
  if (unknown !== undefined) {
    throw new Refusal(
      `${unknown} has no change outside the scope to revert. These have: ${someOf(open, 10) || 'none'}.`,
    );
  }
  const after = await fencedSnapshot(session);
  const patches: string[] = [];
  for (const before of new Set(paths.map((path) => sure(mission.strays.get(path), `stray ${path}`)))) {
    const group = paths.filter((path) => mission.strays.get(path) === before);
    const patch = nextPatchId(session);
    await setAside(session, { id: patch, by, before, after, paths: group });
    patches.push(patch);
    strikeOff(session, group, patch);
  }
  return patches;
}

export function strikeOff(session: Session, paths: Iterable<string>, patch?: string): void {
  const standingOf = standingsIn(session.mission);
  for (const path of paths) {
    const standing = standingOf(path) === 'outside' ? 'outside' : 'forbidden';
    session.record({
      type: 'violation_recorded',
      violation: { path, standing, by: 'development', outcome: 'reverted', patch },
    });
  }
}

/** A command's first patch has the command's own id. */
export function patchIdFor(session: Session, command: string): string {
  return session.mission.setAside.has(command) ? nextPatchId(session) : command;
}

/** For a patch that belongs to no command. Each is followed by a violation that names it. */
export function nextPatchId({ mission }: Session): string {
  const taken = new Set([...mission.violations.map(({ patch }) => patch), ...mission.setAside.keys()]);
  let number = 1;
  while (taken.has(`P${number}`)) number++;
  return `P${number}`;
}

/** Of these paths, the strays that are once more as they were before any agent touched them. */
export async function revertedStrays(
  { mission, workspace }: Session,
  paths: string[],
  now: Snapshot,
): Promise<Set<string>> {
  const strays = paths.filter(
    (path) => mission.strays.has(path) && !mission.lostSnapshots.has(mission.strays.get(path) ?? ''),
  );
  const reverted = new Set(strays);
  for (const before of new Set(strays.flatMap((path) => mission.strays.get(path) ?? []))) {
    for (const { path } of await workspace.changes(before, now)) {
      if (mission.strays.get(path) === before) reverted.delete(path);
    }
  }
  return reverted;
}
