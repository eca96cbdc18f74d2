import { rulingOn, standingsIn } from '../../domain/fence';
import { sure } from '../../domain/mission';
import type { Run } from '../run';

/**
 * Accounts for a command whose runner died under it. The owner may have worked here since, so nothing is undone:
 * what is out of scope is flagged.
 */
export async function settle({ session }: Run): Promise<void> {
  const { mission, workspace } = session;
  const { by, command, snapshot } = sure(mission.command, 'unsettled command');
  const paths = (await workspace.changes(snapshot, await workspace.snapshot())).map(({ path }) => path);
  if (by === 'development' && paths.length > 0) session.record({ type: 'files_changed', paths });
  const standingOf = standingsIn(mission);
  for (const path of paths) {
    const standing = standingOf(path);
    if (standing === 'allowed' || rulingOn(mission, by, standing) === 'keep') continue;
    session.record({
      type: 'violation_recorded',
      violation: { path, standing, by, outcome: 'kept', before: snapshot },
    });
  }
  session.record({ type: 'command_interrupted', command });
}
