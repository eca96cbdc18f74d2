import type { CommandOf } from '../../../app/commands';
import type { Outcome, Preview } from '../../../core/owner-command';
import type { Session } from '../../../engine/session';
import { plural, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { findBackups } from '../../scope/model/edits/backups';
import { pathAccessIn } from '../../scope/model/fence/policy';
import { backUp, previewOf, refuseConflicts, refuseOutdated, rewrite } from '../../scope/run/snapshots/rewrite';

/** Restores files from backups. Each file that this overwrites is itself backed up. */
export async function restoreBackup(session: Session, command: CommandOf<'restore'>): Promise<Outcome> {
  const { mission, provider } = session;
  const backups = findBackups(mission, command.backup);
  const home = !mission.place || backups.some((each) => each.home) || !(await provider.hasWorktree(mission.place));
  const workspace = home ? session.home : session.workspace;
  if (command.as !== undefined && backups.length > 1)
    throw new UserError(`"${command.backup}" means ${plural(backups.length, 'file')}, which cannot all get one name.`);
  const renamed = command.as === undefined ? undefined : await workspace.resolve(command.as);
  if (renamed === '' || (renamed !== undefined && pathAccessIn(mission)(renamed) === 'reserved'))
    throw new UserError(`A backup cannot be restored as "${command.as}". Name a file in the work tree.`);
  const files = backups.map(({ path, version }) => ({ path: renamed ?? path, version }));
  const paths = files.map(({ path }) => path);
  const plan = async (): Promise<Preview> => {
    const from = await workspace.withIgnored(await workspace.snapshot(), paths);
    const moves = [{ from, to: await workspace.snapshotOf(files), paths }];
    return previewOf(workspace, { subject: 'restore', from, moves });
  };
  const named = someOf(
    backups.map(({ id, path }) => `${path} (${id})`),
    10,
  );
  if (command.preview) {
    const preview = await plan();
    return { text: `Restoring ${named} changes ${plural(preview.changes.length, 'file')}.`, preview };
  }
  return session.exclusiveAccess.while(async () => {
    const preview = await plan();
    refuseOutdated(preview, command.shown);
    refuseConflicts(preview, 'Move that away, or restore it under another name.');
    let kept = '';
    await rewrite(
      session,
      preview,
      async (intent) => {
        kept = await backUp(session, preview, intent.paths, home);
        session.record({ type: 'backups_restored', home, ...intent });
      },
      workspace,
    );
    return { text: `Restored ${named}${renamed ? ` as ${renamed}` : ''}.${kept}`, preview };
  });
}
