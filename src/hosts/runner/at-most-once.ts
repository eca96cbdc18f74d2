import { CommandReply, type Outcome } from '../../core/owner-command';
import type { Session } from '../../engine/session';
import { repairSnapshots } from '../../features/scope/run/snapshots/repair';
import { finishRewrite } from '../../features/scope/run/snapshots/rewrite';
import { messageOf, UserError } from '../../lib/user-error';

/**
 * Runs a command, unless the journal shows that a command with this id already had an effect. A host that gets no reply
 * resends the command to the lock's next holder, and then gets the recorded reply. The caller must hold
 * `session.inTurn`.
 */
export async function atMostOnce(session: Session, id: string, carryOut: () => Promise<Outcome>): Promise<Outcome> {
  const { ownerCommands } = session.mission;
  const earlier = ownerCommands.get(id);
  if (earlier) return replay(session, earlier.reply);
  const finish = (reply: CommandReply): void => {
    session.commandId = undefined;
    // A command that recorded nothing is safe to repeat.
    if (ownerCommands.has(id)) session.record({ type: 'owner_command_finished', id, reply });
  };
  session.commandId = id;
  const outcome = await carryOut().catch((error: unknown) => {
    finish({ refusal: messageOf(error) });
    throw error;
  });
  finish(outcome);
  return outcome;
}

async function replay(session: Session, recorded: unknown): Promise<Outcome> {
  if (recorded === undefined) {
    if (session.mission.delivery.rewriting) await repairSnapshots(session);
    if (session.mission.delivery.rewriting) await session.exclusiveAccess.while(() => finishRewrite(session));
    throw new UserError(
      'The runner ended in the middle of this command. It may have taken effect, so it was not run again. ' +
        "The mission's log shows how far it got.",
    );
  }
  const reply = CommandReply.parse(recorded);
  if ('refusal' in reply) throw new UserError(reply.refusal);
  return reply;
}
