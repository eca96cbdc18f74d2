import { OwnerCommand } from '../../app/commands';
import type { Outcome } from '../../core/owner-command';
import type { LockSocket } from '../../platform/store/lock';
import { type Sender, serveLockSocket } from '../../platform/store/serve-lock-socket';

/** Receives the owner's commands from the CLI and the editor, on the socket that holds the mission's lock. */
export function serveCommands(
  lockSocket: LockSocket,
  handleCommand: (command: OwnerCommand, sender: Sender) => Promise<Outcome>,
): void {
  serveLockSocket(lockSocket, (sent, sender) => {
    const command = OwnerCommand.safeParse(sent);
    if (command.success) return handleCommand(command.data, sender);
    return { refusal: 'The running Longhaul does not know this command. Pause and resume the mission.' };
  });
}
