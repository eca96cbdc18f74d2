import type { CommandOf } from '../../../app/commands';
import { activeSlices, type Mission, openConversation, openSlice } from '../../../core/mission';
import type { Outcome, Preview } from '../../../core/owner-command';
import { findSlice, meansOpenSlice, type Move, refuseLostSlices } from '../../../core/slices';
import type { Session } from '../../../engine/session';
import { plural, someOf } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { DEVELOPMENT_TOPIC } from '../../context/schema/state';
import { backupsOf } from '../../scope/model/edits/backups';
import { sideOf } from '../../scope/run/snapshots/edits';
import {
  backUp,
  describeLost,
  previewOf,
  refuseConflicts,
  refuseOutdated,
  rewrite,
} from '../../scope/run/snapshots/rewrite';
import { changeOf, closeSlice } from '../../scope/run/snapshots/slice-end';
import { changeTrackerOf } from '../../scope/run/tracking/change-tracker';

type Undo = Omit<CommandOf<'undo'>, 'type'>;

const FORCE = 'Force it to overwrite them: that can be undone too.';

/** Undoes a slice's changes or, with `rewind`, those of every slice from it on, and then pauses the mission. */
export async function undo(session: Session, command: Undo): Promise<Outcome> {
  await recoverOrphanedCommands(session);
  if (command.preview) {
    const { slices, preview } = await planUndo(session, command);
    return { text: `Undoing ${slices.join(', ')} changes ${plural(preview.changes.length, 'file')}.`, preview };
  }
  return session.exclusiveAccess.while(async () => {
    const outcome = await undoSlices(session, command);
    pause(session, 'Paused after an undo. Resuming does the undone features again.');
    return outcome;
  });
}

/** Undoes the slices without pausing the mission. The caller must hold `session.exclusiveAccess`. */
export async function undoSlices(session: Session, command: Undo): Promise<Outcome> {
  await recoverOrphanedCommands(session);
  const { slices, preview } = await planUndo(session, command);
  refuseOutdated(preview, command.shown);
  if (!command.force) refuseConflicts(preview, preview.conflicts.length > 0 ? FORCE : 'Force it to undo the rest.');
  await interruptDevelopment(session);
  let kept = '';
  await rewrite(session, preview, async (intent) => {
    kept = await backUp(session, preview, preview.conflicts);
    session.record({ type: 'slices_undone', slices, ...intent });
  });
  const [names, files] = [slices.join(', '), plural(preview.changes.length, 'file')];
  const text =
    preview.lost.length > 0
      ? `${names} could be undone only in part, in ${files}: ${describeLost(preview.lost)}.`
      : `Undid ${names}, in ${files}.`;
  return { text: `${text}${kept}${describeNotUndone(session.mission, slices, preview)}`, preview };
}

/**
 * Names the ignored files that the slices' commands replaced. Undo leaves them alone, since they may have changed
 * again, and the owner can restore them from their backups.
 */
function describeNotUndone(mission: Mission, slices: string[], { changes }: Preview): string {
  const left = backupsOf(mission).filter(
    ({ isNotable, slice = '', path }) =>
      isNotable && slices.includes(slice) && !changes.some((each) => each.path === path),
  );
  const named = someOf(
    left.map(({ id, path }) => `${id} (${path})`),
    10,
  );
  return (
    named && ` What commands did to ignored files is not undone: ${named}. \`longhaul restore ID\` brings one back.`
  );
}

export async function redo(session: Session, command: CommandOf<'redo'>): Promise<Outcome> {
  const { mission, workspace } = session;
  const last = mission.delivery.undos.at(-1);
  if (!last) throw new UserError(`Mission ${mission.id} has no undo to take back.`);
  const { slices, before, after, paths } = last;
  const plan = async (): Promise<Preview> =>
    previewOf(workspace, {
      subject: `redo ${slices.join()}`,
      from: await workspace.snapshot(),
      moves: [{ from: after, to: before, paths }],
    });
  if (command.preview) {
    const preview = await plan();
    return { text: `Redoing ${slices.join(', ')} changes ${plural(preview.changes.length, 'file')}.`, preview };
  }
  return session.exclusiveAccess.while(async () => {
    const preview = await plan();
    refuseOutdated(preview, command.shown);
    refuseConflicts(preview, 'Undo or move that work first.');
    await interruptDevelopment(session);
    await rewrite(session, preview, (intent) => session.record({ type: 'slices_redone', slices, ...intent }));
    pause(session, 'Paused after a redo. Resuming proves the work again.');
    return { text: `Redid ${slices.join(', ')}, in ${plural(preview.changes.length, 'file')}.`, preview };
  });
}

async function planUndo(session: Session, command: Undo): Promise<{ slices: string[]; preview: Preview }> {
  const { mission, workspace } = session;
  const meant = meansOpenSlice(mission, command.slice);
  const first = meant ? undefined : findSlice(mission, command.slice);
  const active = activeSlices(mission);
  const finished = first ? active.slice(active.indexOf(first)).slice(0, command.rewind ? undefined : 1) : [];
  const open = command.rewind ? openSlice(mission) : meant;
  refuseLostSlices([...finished, open]);
  const undone = [
    ...finished.map(({ id, before, handoff }) => ({ id, before, ...handoff })),
    ...(open ? [{ id: open.id, ...(await changeOf(session, open)) }] : []),
  ];
  const moves: Move[] = [];
  for (const { before, after, changes, ignoredEdits } of undone.toReversed()) {
    moves.push({ from: after, to: before, paths: changes.map(({ path }) => path) });
    if (ignoredEdits.length === 0) continue;
    const [from, to] = [
      await sideOf(workspace, ignoredEdits, 'after'),
      await sideOf(workspace, ignoredEdits, 'before'),
    ];
    moves.push({ from, to, paths: ignoredEdits.map(({ path }) => path) });
  }
  const slices = undone.map(({ id }) => id);
  const plan = { subject: `undo ${slices.join()}`, moves, shared: undone.flatMap(({ shared }) => shared) };
  return { slices, preview: await previewOf(workspace, { ...plan, from: await workspace.snapshot() }) };
}

/** Ends the open slice and closes Development's conversation, because the files are no longer as it saw them. */
export async function interruptDevelopment(session: Session, why = 'the owner changed its work'): Promise<void> {
  const open = openSlice(session.mission);
  if (open) await closeSlice(session, open, { outcome: 'cut', summary: '', failures: [] });
  const id = openConversation(session.mission, DEVELOPMENT_TOPIC)?.id;
  if (id)
    session.record({
      type: 'conversation_closed',
      id,
      role: 'development',
      cause: 'boundary',
      reason: why,
    });
  session.authorship.restartFrom(undefined);
}

/** If no runner is alive, attributes to the open slice the changes of any command that died with the last runner. */
export async function recoverOrphanedCommands(session: Session): Promise<void> {
  if (!session.exclusiveAccess.hasRunner) await changeTrackerOf(session).recoverOrphans();
}

function pause(session: Session, reason: string): void {
  if (session.mission.halt?.status !== 'stopped') session.record({ type: 'mission_paused', reason, cause: 'owner' });
}
