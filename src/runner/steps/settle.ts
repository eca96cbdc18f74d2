import { fenceIn, rulingOn, standingsIn } from '../../domain/fence';
import { sure } from '../../domain/mission';
import { lastPulse } from '../../store/pulse';
import { changesUnder } from '../fence/scope-check';
import { setAside } from '../fence/strays';
import { finishRewrite } from '../owner/rewrite';
import type { Session } from '../session';

/** Accounts for whatever a process that died had begun. */
export async function settle(session: Session): Promise<void> {
  if (session.mission.command) await settleCommand(session);
  await finishRewrite(session);
}

/**
 * The editor's reports died with the runner, so a change out of scope is flagged rather than undone. What changed
 * after the command had ended is the owner's.
 */
export async function settleCommand(session: Session): Promise<void> {
  const { mission, workspace, store } = session;
  const { id, by, command, snapshot: before, confined, at } = sure(mission.command, 'unsettled command');
  const after = await workspace.snapshot({ fence: fenceIn(mission), reserved: !confined });
  const found = await changesUnder(session, before, after, Date.parse(at));
  const times = await workspace.changedAt(found.map(({ path }) => path));
  const standingOf = standingsIn(mission);
  const ended = lastPulse(store);
  const changes = found
    .map((change, index) => ({ ...change, standing: standingOf(change.path), isLate: (times[index] ?? 0) > ended }))
    .filter(
      ({ path, standing, isLate }) => (standing === 'forbidden' || !isLate) && !path.startsWith('.agent/missions/'),
    );

  const reserved = changes.filter(({ standing }) => standing === 'reserved').map(({ path }) => path);
  if (reserved.length > 0) await setAside(session, { id, by, before, after, paths: reserved });
  const paths = changes.filter(({ standing, isLate }) => standing !== 'reserved' && !isLate).map(({ path }) => path);
  if (by === 'development' && paths.length > 0) session.record({ type: 'files_changed', paths });
  for (const change of changes) {
    const { path, standing } = change;
    if (standing === 'allowed' || rulingOn(mission, by, change, standing) === 'keep') continue;
    const ending =
      standing === 'reserved' ? ({ outcome: 'undone', patch: id } as const) : ({ outcome: 'kept' } as const);
    session.record({ type: 'violation_recorded', violation: { path, standing, by, before, ...ending } });
  }
  session.record({ type: 'command_interrupted', command });
}
