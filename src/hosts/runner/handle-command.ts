import { ifOffline } from '../../addons/remote/schema/machine';
import { noticeOverlap, receive } from '../../addons/threads/run/arrivals';
import { merge } from '../../addons/threads/run/merge';
import { commitProof, push } from '../../addons/threads/run/publish';
import type { OwnerCommand } from '../../app/commands';
import type { Outcome } from '../../core/owner-command';
import { setBudget } from '../../engine/change-options';
import { refuseLostWorktree } from '../../engine/locks';
import { checkedText } from '../../engine/owner-text';
import type { Session } from '../../engine/session';
import { apply } from '../../features/delivery/run/apply';
import { commit } from '../../features/delivery/run/commit';
import { discardAsShown } from '../../features/delivery/run/discard';
import { restoreBackup } from '../../features/delivery/run/restore-backup';
import { redo, undo } from '../../features/delivery/run/undo';
import { review } from '../../features/review/run/review';
import { reportSave } from '../../features/scope/run/owner-saves';
import { repairSnapshots } from '../../features/scope/run/repair-snapshots';
import { finishRewrite } from '../../features/scope/run/rewrite';
import { accept, allowWritten, changeScope, revert } from '../../features/scope/run/scope-commands';
import { recordUnsavedWaits } from '../../features/scope/run/unsaved-waits';
import { askQuestions, compact, recover } from '../../features/supervision/run/upkeep';
import { amend, exclude, reportErrors, waive } from '../../features/validation/run/rulings';
import { UserError } from '../../lib/user-error';
import type { Sender } from '../../platform/store/serve-lock-socket';
import { approve, refuseAnswered, reject } from './answers';
import { atMostOnce } from './at-most-once';

type Action = Exclude<OwnerCommand, { type: `report_${string}` }>;

const NEED_WORK_LEFT: OwnerCommand['type'][] = [
  'say',
  'pause',
  'stop',
  'compact',
  'ask_questions',
  'recover',
  'change_scope',
  'allow',
  'waive',
  'exclude',
];

/** These do not wait for another machine, which may be offline. */
const JOURNAL_ONLY: OwnerCommand['type'][] = ['say', 'pause', 'stop'];

/** Carries out an owner's command, the same way with a runner alive or without one. A command from this process has no `sender`. */
export async function handleCommand(session: Session, command: OwnerCommand, sender: Sender = {}): Promise<Outcome> {
  // A save waits for its report, so reports do not queue behind other commands.
  if (command.type === 'report_save') await reportSave(session, command.path);
  else if (command.type === 'report_unsaved') {
    session.authorship.reportUnsaved(command.window, command.paths);
    recordUnsavedWaits(session);
  } else if (command.type === 'report_errors') reportErrors(session, command);
  else return session.inTurn(() => admit(session, command, sender));
  return { text: '' };
}

async function admit(session: Session, command: Action, { commandId, hasLeft }: Sender): Promise<Outcome> {
  // The owner has been told that the command failed, and may have given it anew.
  if (hasLeft?.()) throw new UserError('The sender gave up before the command began.');
  if (commandId === undefined || ('preview' in command && command.preview)) return carryOut(session, command);
  return atMostOnce(session, commandId, () => carryOut(session, command));
}

async function carryOut(session: Session, command: Action): Promise<Outcome> {
  const { mission } = session;
  // These need no worktree.
  if (command.type === 'deliver') return receive(session, command);
  if (command.type === 'overlap') return noticeOverlap(session, command);
  if (command.type === 'budget') return setBudget(session, command);
  if (command.type === 'discard') return discardAsShown(session, command);
  if (mission.proof && NEED_WORK_LEFT.includes(command.type)) {
    throw new UserError(`Mission ${mission.id} is done already.`);
  }
  const isApart = mission.remote.machine && JOURNAL_ONLY.includes(command.type);
  if (!isApart && !['apply', 'commit', 'repair', 'restore', 'stop', 'pause'].includes(command.type))
    await refuseLostWorktree(session.provider, mission).catch(ifOffline(undefined));
  if (mission.delivery.rewriting ? !isApart : !JOURNAL_ONLY.includes(command.type))
    await repairSnapshots(session).catch(ifOffline(undefined));
  if (!isApart && mission.delivery.rewriting) await session.exclusiveAccess.while(() => finishRewrite(session));
  switch (command.type) {
    case 'approve':
      return approve(session, { ...command, unattended: false });
    case 'reject':
      return reject(session, { ...command, text: checkedText(command.text) });
    case 'say':
      session.record({ type: 'message_sent', text: checkedText(command.text) });
      return { text: 'The agents get your message before their next step.' };
    case 'pause':
      if (!mission.halt) session.record({ type: 'mission_paused', reason: 'Paused by the owner.', cause: 'owner' });
      return { text: 'Paused.' };
    case 'stop':
      if (mission.halt?.status !== 'stopped')
        session.record({ type: 'mission_stopped', reason: 'Stopped by the owner.' });
      return { text: 'Stopped.' };
    case 'compact':
      return compact(session, command);
    case 'ask_questions':
      return askQuestions(session);
    case 'recover':
      return recover(session, command);
    case 'review':
      refuseAnswered(session, command.question);
      return review(session, { ...command, unattended: false });
    case 'waive':
      return waive(session, command);
    case 'exclude':
      return exclude(session, command.tests);
    case 'amend':
      return amend(session);
    case 'change_scope':
      return changeScope(session, command.scope);
    case 'allow':
      return allowWritten(session, command.paths);
    case 'revert':
      refuseAnswered(session, command.question);
      return revert(session, command.paths);
    case 'accept':
      return accept(session, command.evidence);
    case 'undo':
      return undo(session, command);
    case 'redo':
      return redo(session, command);
    case 'restore':
      return restoreBackup(session, command);
    case 'apply':
      return apply(session, command);
    case 'commit':
      return mission.threads.origin && [undefined, mission.threads.origin.branch].includes(command.branch)
        ? commitProof(session)
        : commit(session, command.branch);
    case 'merge':
      return merge(session, command.branch);
    case 'repair':
      return { text: 'The snapshots are checked.' };
    case 'push':
      return push(session);
  }
}
