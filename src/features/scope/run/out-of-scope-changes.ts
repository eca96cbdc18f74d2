import type { Actor } from '../../../core/evidence';
import { assertDefined } from '../../../core/mission';
import type { Edit, Rewrite, Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import { someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { saveEvidence } from '../../../platform/store/evidence-files';
import { fenceIn, openOutOfScopePaths, pathAccessIn } from '../model/fence/policy';
import { diffOf } from './others-edits';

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
  await session.workspace.restore({ from: after, to: before, paths });
}

/** Takes back changes outside the scope that are still there. */
export async function revertOutOfScope(
  session: Session,
  paths: string[],
  by: 'development' | 'owner',
): Promise<Reverted> {
  const { mission } = session;
  const open = openOutOfScopePaths(mission);
  const unknown = paths.find((path) => !open.includes(path));
  if (unknown !== undefined) {
    throw new UserError(
      `${unknown} has no change outside the scope to revert. These have: ${someOf(open, 10) || 'none'}.`,
    );
  }
  const files = paths.map((path) => ({
    path,
    edits: mission.edits.outOfScope.get(path),
    origin: assertDefined(mission.fence.outOfScope.get(path), `stray ${path}`),
  }));
  const reverted = await revertEdits(session, files, by);
  strikeOff(session, paths, reverted.patch);
  return reverted;
}

interface Revertible {
  path: string;
  /** The agents' edits, unless the journal is from a release that recorded none. */
  edits: Edit[] | undefined;
  /** The tree from before the first of them. */
  origin: Snapshot;
}

interface Reverted {
  /** Keeps what was there. */
  patch: string;
  /** From each file's origin to the result, where other people's lines have stayed. */
  others: Edit[];
}

/**
 * Takes agents' edits out of files, and leaves what anybody else has changed there. Where both changed the same lines, an
 * agent is refused, and the owner's own revert takes the whole file back.
 */
export async function revertEdits(
  session: Session,
  files: Revertible[],
  by: 'development' | 'owner',
): Promise<Reverted> {
  const { workspace } = session;
  const paths = files.map(({ path }) => path);
  const after = await workspace.withIgnored(await fencedSnapshot(session), paths);
  const present = await workspace.versionsIn(after, paths);
  const results: Edit[] = [];
  for (const [index, { path, edits, origin }] of files.entries()) {
    const now = present[index]?.version;
    const original = edits ? edits[0]?.before : (await workspace.versionsIn(origin, [path]))[0]?.version;
    const [without] = edits ? await workspace.withoutEdits([{ path, version: now, edits }]) : [];
    if (edits && !without && by === 'development') {
      const diff = await diffOf(session, { path, before: edits.at(-1)?.after, after: now });
      throw new UserError(
        `${path} was not reverted, since the owner or another program has changed the same lines after you. ` +
          `Keep their lines, and say so in your handoff if yours must stay too.\n${diff}`,
      );
    }
    results.push({ path, before: original, after: without ? without.version : original });
  }
  // Onto the origin, which alone has the permissions and the folders that a command may have changed.
  const before = await workspace.snapshotOf(
    results.map(({ path, after: version }) => ({ path, version })),
    files[0]?.origin,
  );
  const patch = nextPatchId(session);
  await setAside(session, { id: patch, by, before, after, paths });
  return { patch, others: results.filter((edit) => edit.before !== edit.after) };
}

export function strikeOff(session: Session, paths: Iterable<string>, patch?: string): void {
  const accessOf = pathAccessIn(session.mission);
  for (const path of paths) {
    const access = accessOf(path) === 'outside' ? 'outside' : 'forbidden';
    session.record({
      type: 'violation_recorded',
      violation: { path, standing: access, by: 'development', outcome: 'reverted', patch },
    });
  }
}

/** A command's first patch has the command's own id. */
export function patchIdFor(session: Session, command: string): string {
  return session.mission.fence.reverted.has(command) ? nextPatchId(session) : command;
}

/** For a patch that belongs to no command. Each is followed by a violation that names it. */
export function nextPatchId({ mission }: Session): string {
  const taken = new Set([...mission.fence.violations.map(({ patch }) => patch), ...mission.fence.reverted.keys()]);
  let number = 1;
  while (taken.has(`P${number}`)) number++;
  return `P${number}`;
}

/** Of these paths, the strays that are once more as they were before any agent touched them. */
export async function revertedOutOfScope(
  { mission, workspace }: Session,
  paths: string[],
  now: Snapshot,
): Promise<Set<string>> {
  const strays = paths.filter(
    (path) =>
      mission.fence.outOfScope.has(path) && !mission.lostSnapshots.has(mission.fence.outOfScope.get(path) ?? ''),
  );
  const reverted = new Set(strays);
  for (const before of new Set(strays.flatMap((path) => mission.fence.outOfScope.get(path) ?? []))) {
    for (const { path } of await workspace.changes(before, now)) {
      if (mission.fence.outOfScope.get(path) === before) reverted.delete(path);
    }
  }
  return reverted;
}
