import { ifOffline } from '../../addons/remote/schema/machine';
import { declarationOf, type OwnerCommand } from '../../app/commands';
import type { CommandDeclaration } from '../../core/command-declaration';
import type { Outcome } from '../../core/owner-command';
import type { CommandHandler } from '../../engine/command-handlers';
import { refuseLostWorktree } from '../../engine/locks';
import type { Session } from '../../engine/session';
import { repairSnapshots } from '../../features/scope/run/snapshots/repair';
import { finishRewrite } from '../../features/scope/run/snapshots/rewrite';
import { UserError } from '../../lib/user-error';
import type { Sender } from '../../platform/store/serve-lock-socket';
import { refuseAnswered } from './answers';
import { atMostOnce } from './at-most-once';
import { COMMAND_HANDLERS } from './command-handlers';

/**
 * Carries out an owner's command, in a runner or in a CLI process that holds the mission's lock for the moment.
 * A command that comes from this process has no `sender`.
 */
export async function handleCommand(session: Session, command: OwnerCommand, sender: Sender = {}): Promise<Outcome> {
  if (declarationOf(command).skipsQueue) return dispatch(session, command);
  return session.inTurn(() => admit(session, command, sender));
}

async function admit(session: Session, command: OwnerCommand, { commandId, hasLeft }: Sender): Promise<Outcome> {
  // A sender that has timed out told the owner that the command failed, and the owner may have sent it again.
  if (hasLeft?.()) throw new UserError('The sender gave up before the command began.');
  if (commandId === undefined || ('preview' in command && command.preview)) return carryOut(session, command);
  return atMostOnce(session, commandId, () => carryOut(session, command));
}

async function carryOut(session: Session, command: OwnerCommand): Promise<Outcome> {
  const { mission } = session;
  const declaration = declarationOf(command);
  if (declaration.needsWorkLeft && mission.proof) throw new UserError(`Mission ${mission.id} is done already.`);
  if (!declaration.skipsPreparation) await prepare(session, declaration);
  if (declaration.checksQuestion && 'question' in command) refuseAnswered(session, command.question);
  return dispatch(session, command);
}

/** Checks the worktree, repairs the snapshots, and finishes a change to the files that a crash interrupted. */
async function prepare(session: Session, { journalOnly, allowsLostWorktree }: CommandDeclaration): Promise<void> {
  const { mission } = session;
  // The remote machine may be offline.
  if (journalOnly && mission.remote.machine) return;
  if (!allowsLostWorktree) await refuseLostWorktree(session.provider, mission).catch(ifOffline(undefined));
  if (!journalOnly || mission.delivery.rewriting) await repairSnapshots(session).catch(ifOffline(undefined));
  if (mission.delivery.rewriting) await session.exclusiveAccess.while(() => finishRewrite(session));
}

function dispatch(session: Session, command: OwnerCommand): Outcome | Promise<Outcome> {
  // TypeScript cannot see that the handler is the one for this command's type.
  return (COMMAND_HANDLERS[command.type] as CommandHandler<OwnerCommand>)(session, command);
}
