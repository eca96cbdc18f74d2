import type { Actor } from '../../../../core/evidence';
import { assertDefined } from '../../../../core/mission';
import type { Edit, Rewrite, Snapshot } from '../../../../core/snapshot';
import type { Session } from '../../../../engine/session';
import { someOf } from '../../../../lib/text';
import { UserError } from '../../../../lib/user-error';
import { saveEvidence } from '../../../../platform/store/evidence-files';
import { fenceIn, openOutOfScopePaths, pathAccessIn } from '../../model/fence/policy';
import { diffOf } from '../edits/others-edits';

const MAX_PATCH_BYTES = 50 << 20;

/** Takes a snapshot that also holds the ignored files under forbidden paths, since changes to them count too. */
export function fencedSnapshot({ mission, workspace }: Session): Promise<Snapshot> {
  return workspace.snapshot({ fence: fenceIn(mission), reserved: false });
}

/** Restores these paths to their state in `before`. The change is first saved as a patch with this id. */
export async function revertToPatch(
  session: Session,
  change: Rewrite & { id: string; by: Actor | 'owner' },
): Promise<void> {
  const { id, by, before, after, paths } = change;
  const patch = await session.workspace.diff(before, after, { paths, maxBytes: MAX_PATCH_BYTES, binary: true });
  saveEvidence(session.store, id, 'patch', patch);
  session.record({ type: 'changes_set_aside', by, evidence: id, before, after, paths });
  await session.workspace.restore({ from: after, to: before, paths });
}

/** Reverts flagged out-of-scope changes. Throws if one of the paths has none. */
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
    origin: assertDefined(mission.fence.outOfScope.get(path), `out-of-scope change to ${path}`),
  }));
  const { before, after, others } = await withoutAgentsEdits(session, files, by);
  const patch = nextPatchId(session);
  await revertToPatch(session, { id: patch, by, before, after, paths });
  recordReverted(session, paths, patch);
  return { patch, others };
}

interface Revertible {
  path: string;
  /** The agents' edits to the file. Undefined if the journal is from a release that did not record edits. */
  edits: Edit[] | undefined;
  /** The tree from before the first of those edits. */
  origin: Snapshot;
}

interface Reverted {
  /** The id of the patch that holds the reverted change. */
  patch: string;
  /** The changes by other people that remain, each from the file's original version to the result. */
  others: Edit[];
}

/**
 * Computes `before`: these files without the agents' edits, but with everyone else's. `after` is the present tree. If
 * both changed the same lines, a revert by Development throws, while one by the owner restores the whole file.
 */
export async function withoutAgentsEdits(
  session: Session,
  files: Revertible[],
  by: 'development' | 'owner',
): Promise<Pick<Reverted, 'others'> & Pick<Rewrite, 'before' | 'after'>> {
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
  // Build on the original tree, since only it has the permissions and folders that a command may have changed.
  const before = await workspace.snapshotOf(
    results.map(({ path, after: version }) => ({ path, version })),
    files[0]?.origin,
  );
  return { before, after, others: results.filter((edit) => edit.before !== edit.after) };
}

/** Records that the out-of-scope changes to these paths are gone. */
export function recordReverted(session: Session, paths: Iterable<string>, patch?: string): void {
  const accessOf = pathAccessIn(session.mission);
  for (const path of paths) {
    const access = accessOf(path) === 'outside' ? 'outside' : 'forbidden';
    session.record({
      type: 'violation_recorded',
      violation: { path, standing: access, by: 'development', outcome: 'reverted', patch },
    });
  }
}

/** Returns the id for a command's patch. Its first patch has the command's own id. */
export function patchIdFor(session: Session, command: string): string {
  return session.mission.fence.reverted.has(command) ? nextPatchId(session) : command;
}

/** Returns an unused patch id, such as `P3`. The id counts as used only once an event that names it is recorded. */
export function nextPatchId({ mission }: Session): string {
  const taken = new Set([...mission.fence.violations.map(({ patch }) => patch), ...mission.fence.reverted.keys()]);
  let number = 1;
  while (taken.has(`P${number}`)) number++;
  return `P${number}`;
}

/** Returns those of `paths` whose out-of-scope change is gone in `now`: the file is as it was before that change. */
export async function revertedOutOfScope(
  { mission, workspace }: Session,
  paths: string[],
  now: Snapshot,
): Promise<Set<string>> {
  const flagged = paths.filter(
    (path) =>
      mission.fence.outOfScope.has(path) && !mission.lostSnapshots.has(mission.fence.outOfScope.get(path) ?? ''),
  );
  const reverted = new Set(flagged);
  for (const before of new Set(flagged.flatMap((path) => mission.fence.outOfScope.get(path) ?? []))) {
    for (const { path } of await workspace.changes(before, now)) {
      if (mission.fence.outOfScope.get(path) === before) reverted.delete(path);
    }
  }
  return reverted;
}
