import type { Session } from '../../../../engine/session';
import { changedUnder, OWN_RECORDS } from '../../model/fence/blame';
import { fenceIn, pathAccessIn, rulingOn } from '../../model/fence/policy';
import { isBuilt } from '../../model/generated-paths';
import { editsBetween } from '../snapshots/edits';
import { backUpIgnored } from './ignored-backups';
import { patchIdFor, revertToPatch } from './out-of-scope-changes';
import { changesUnder } from './scope-check';

/**
 * Ends the commands that a dead runner or a dropped SSH connection left, and handles their changes. The editor's
 * reports of the owner's saves died with the runner, so an out-of-scope change is flagged rather than reverted, unless
 * the path is reserved. A change made after the commands ended is the owner's, unless the path is forbidden.
 */
export async function cleanUpOrphans(session: Session): Promise<void> {
  const { mission, workspace, provider } = session;
  await workspace.endAbandoned();
  for (const { id, command, inCheckout, isOrphan } of [...mission.jobs.openCommands.values()])
    if (inCheckout && isOrphan) session.record({ type: 'command_interrupted', id, command });
  const orphans = [...mission.jobs.openCommands.values()].filter(({ inCheckout }) => !inCheckout);
  const blamed = orphans.findLast(({ by }) => by !== 'runner') ?? orphans.at(-1);
  if (!blamed || !mission.jobs.window) return;
  const { by } = blamed;
  const { snapshot: before, confined, at } = mission.jobs.window;
  const after = await workspace.snapshot({ fence: fenceIn(mission), reserved: !confined });
  const found = await changesUnder(session, before, after, Date.parse(at));
  const times = await workspace.changedAt(found.map(({ path }) => path));
  const accessOf = pathAccessIn(mission);
  const ended = await provider.lastHeartbeat(mission.id);
  const changes = found
    .map((change, index) => ({ ...change, standing: accessOf(change.path), isLate: (times[index] ?? 0) > ended }))
    .filter(({ path, standing, isLate }) => (standing === 'forbidden' || !isLate) && !OWN_RECORDS.test(path))
    .filter(({ path, standing }) => !isBuilt(mission, by, path, standing));

  const id = patchIdFor(session, blamed.id);
  const reserved = changes.filter(({ standing }) => standing === 'reserved').map(({ path }) => path);
  if (reserved.length > 0) await revertToPatch(session, { id, by, before, after, paths: reserved });
  const paths = changes.filter(({ standing, isLate }) => standing !== 'reserved' && !isLate).map(({ path }) => path);
  const changedPaths = changes.map(({ path }) => path);
  const edits = new Map((await editsBetween(workspace, before, after, changedPaths)).map((edit) => [edit.path, edit]));
  if (by === 'development' && paths.length > 0)
    session.record(
      changedUnder(
        blamed.id,
        paths.flatMap((path) => edits.get(path) ?? []),
      ),
    );
  if (by === 'runner')
    await session.parts.claimCheckChanges(session, { command: blamed.id, from: before, to: after, paths });
  // The owner may have worked since the commands ended, so each new version is assumed to be theirs, and is copied.
  await backUpIgnored(session, { by, startedAt: 0 }, false);
  for (const change of changes) {
    const { path, standing } = change;
    if (standing === 'allowed' || rulingOn(mission, by, change, standing) === 'keep') continue;
    const ending =
      standing === 'reserved' ? ({ outcome: 'undone', patch: id } as const) : ({ outcome: 'kept' } as const);
    session.record({
      type: 'violation_recorded',
      violation: { path, standing, by, before, ...ending },
      edit: edits.get(path),
    });
  }
  for (const each of orphans) session.record({ type: 'command_interrupted', id: each.id, command: each.command });
}
