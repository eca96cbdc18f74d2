import { firstTree } from '../../../../addons/threads/schema/state';
import { activeSlices, assertDefined } from '../../../../core/mission';
import { moveOf } from '../../../../core/slices';
import type { Snapshot } from '../../../../core/snapshot';
import type { Session } from '../../../../engine/session';
import { memoize } from '../../../../lib/memoize';
import { someOf } from '../../../../lib/text';
import { once } from '../../../../platform/workspace/queue';
import type { Repair, RepairRequest } from '../../../../platform/workspace/snapshots/repair';
import { fenceIn } from '../../model/fence/policy';
import { describeLosses, lastWholeTree, plainSnapshots, snapshotsInUse } from '../../model/snapshots';
import { CLOCK_GRAIN_MS } from '../tracking/moment';

const checkOf = memoize((session: Session) => once(() => checkAndRepair(session)));

/**
 * Checks the mission's snapshot store, repairs any damage, and records what is permanently lost. The check runs once
 * per session, and must come before the first snapshot. If the mission can no longer be proven, returns the reason.
 */
export function repairSnapshots(session: Session): Promise<string | undefined> {
  return checkOf(session)();
}

async function checkAndRepair(session: Session): Promise<string | undefined> {
  const { mission, workspace, home, provider } = session;
  const first = await repair(session);
  if (!first.wasDamaged) return undefined;

  // New snapshots put back into the store any lost content that is still on disk.
  const hasFiles = !mission.place || (await provider.hasWorktree(mission.place));
  if (mission.place) await home.snapshot();
  const present = await (hasFiles ? workspace : home).snapshot();
  if (hasFiles)
    await workspace.snapshot({ fence: fenceIn(mission), reserved: mission.jobs.window?.confined === false });
  const { incomplete } = await repair(session, { from: present, paths: [...mission.development.touched] });
  const lost = await rebuildSlices(session, present, incomplete);

  if ([mission.validation.baseline?.snapshot, firstTree(mission)].some((tree) => tree && lost.includes(tree))) {
    return (
      'The snapshots were damaged, and the tree that the mission started from is lost. Without it the gate cannot tell ' +
      `what the mission changed. The files in ${session.workRoot} are as they were: start a new mission from them.`
    );
  }
  if (hasFiles && lost.includes(mission.jobs.window?.snapshot ?? ''))
    await replaceCommandSnapshot(session, present, lost);
  const backups = [...mission.edits.backups.values()];
  const gone = new Set((await home.lostAmong(backups)).map(({ version }) => version));
  const lostBackups = backups.filter(({ version }) => gone.has(version));
  const named = someOf(
    lostBackups.map(({ id, path }) => `${id} (${path})`),
    10,
  );
  const losses = [...describeLosses(mission, lost), ...(named ? [`These backups are lost: ${named}.`] : [])];
  session.record({ type: 'snapshots_repaired', lost, present, losses, lostBackups: lostBackups.map(({ id }) => id) });
  // A runner in a terminal prints the event. Any other needs a notice.
  if (!session.host.onEvent && losses.length > 0)
    session.host.notice(`The snapshots were damaged. ${losses.join(' ')}`);
  return undefined;
}

function repair({ mission, provider }: Session, guess?: RepairRequest['guess']): Promise<Repair> {
  // Pitfall lessons work without their trees, which may have been pruned before the lesson became due.
  const needed = snapshotsInUse({ ...mission, pitfalls: { ...mission.pitfalls, lessons: [] } }).filter(
    (tree) => !mission.lostSnapshots.has(tree),
  );
  return provider.repairSnapshots(mission.id, { needed, plain: plainSnapshots(mission), guess });
}

/**
 * Tries to rebuild each slice's lost final tree from its starting tree and the current versions of its files, which
 * works if they have not changed since. Returns the snapshots that are still lost.
 */
async function rebuildSlices(session: Session, present: Snapshot, incomplete: Snapshot[]): Promise<Snapshot[]> {
  const lost = new Set(incomplete);
  for (const { from, to, paths } of activeSlices(session.mission).map(moveOf)) {
    if (lost.has(to) && !lost.has(from))
      lost.delete((await session.home.merge(from, [{ from, to: present, paths }])).snapshot);
  }
  return [...lost];
}

/**
 * Replaces the lost snapshot that an interrupted command started on, so that its changes can still be checked against
 * the scope. The estimate is the current tree, with each file changed since then taken from the last intact snapshot.
 */
async function replaceCommandSnapshot(session: Session, present: Snapshot, lost: Snapshot[]): Promise<void> {
  const { mission, workspace } = session;
  const earlier = lastWholeTree(mission, lost) ?? present;
  const { confined, at } = assertDefined(mission.jobs.window, 'command');
  const changed = (await workspace.changes(earlier, present)).map(({ path }) => path);
  const times = await workspace.changedAt(changed);
  const paths = changed.filter((_, index) => (times[index] ?? Infinity) >= Date.parse(at) - CLOCK_GRAIN_MS);
  const watched = await workspace.snapshot({ fence: fenceIn(mission), reserved: !confined });
  const { snapshot } = await workspace.merge(watched, [{ from: present, to: earlier, paths }]);
  session.record({ type: 'watch_moved', snapshot, confined });
}
