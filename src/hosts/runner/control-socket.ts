import { type Outcome, OwnerCommand } from '../../core/owner-command';
import type { Beacon } from '../../platform/store/lock';
import { type Sender, serveBeacon } from '../../platform/store/serve-lock-socket';

/** Takes hosts' commands on the socket that also holds the mission's lock. */
export function serveCommands(beacon: Beacon, obey: (command: OwnerCommand, sender: Sender) => Promise<Outcome>): void {
  serveBeacon(beacon, (sent, sender) => {
    const command = OwnerCommand.safeParse(sent);
    if (command.success) return obey(command.data, sender);
    return { refusal: 'The running Longhaul does not know this command. Pause and resume the mission.' };
  });
}
