import { firstTree } from '../../../addons/threads/schema/state';
import { describeLosses, lastWholeTree, plainSnapshots } from '../../../core/lost-snapshots';
import { activeSlices, assertDefined } from '../../../core/mission';
import { moveOf, snapshotsInUse } from '../../../core/slices';
import type { Snapshot } from '../../../core/snapshot';
import type { Session } from '../../../engine/session';
import { someOf } from '../../../lib/text';
import { once } from '../../../platform/workspace/queue';
import type { Repair, RepairRequest } from '../../../platform/workspace/snapshots/repair';
import { fenceIn } from '../model/fence/policy';
import { CLOCK_GRAIN_MS } from './moment';

const checks = new WeakMap<Session, () => Promise<string | undefined>>();

/**
 * Checks the mission's snapshot store, once in a session and before its first snapshot. It repairs any damage, and
 * records what is lost for good. Gives the reason why the mission can no longer be proven, if that is so.
 */
export function repairSnapshots(session: Session): Promise<string | undefined> {
  const check = checks.get(session) ?? once(() => checkAndRepair(session));
  checks.set(session, check);
  return check();
}

async function checkAndRepair(session: Session): Promise<string | undefined> {
  const { mission, workspace, home, provider } = session;
  const first = await repair(session);
  if (!first.wasDamaged) return undefined;

  // Whatever the work trees still hold is stored again.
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
  // Only a runner at a terminal prints its events.
  if (!session.host.onEvent && losses.length > 0)
    session.host.notice(`The snapshots were damaged. ${losses.join(' ')}`);
  return undefined;
}

function repair({ mission, provider }: Session, guess?: RepairRequest['guess']): Promise<Repair> {
  // A lesson does without its trees, which may have been tidied away before it became due.
  const needed = snapshotsInUse({ ...mission, pitfalls: { ...mission.pitfalls, lessons: [] } }).filter(
    (tree) => !mission.lostSnapshots.has(tree),
  );
  return provider.repairSnapshots(mission.id, { needed, plain: plainSnapshots(mission), guess });
}

/** A slice's result is its starting tree with its own files, which may not have changed since. Gives what is still lost. */
async function rebuildSlices(session: Session, present: Snapshot, incomplete: Snapshot[]): Promise<Snapshot[]> {
  const lost = new Set(incomplete);
  for (const { from, to, paths } of activeSlices(session.mission).map(moveOf)) {
    if (lost.has(to) && !lost.has(from))
      lost.delete((await session.home.merge(from, [{ from, to: present, paths }])).snapshot);
  }
  return [...lost];
}

/**
 * The command that was cut off must still be held to the scope. The tree that it began on is taken to be the present
 * one, with the files that have changed since then as the last whole snapshot has them.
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
