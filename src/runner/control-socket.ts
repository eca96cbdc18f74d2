import { type Outcome, OwnerCommand } from '../domain/owner-command';
import type { Beacon } from '../store/lock';
import { serveBeacon } from '../store/serve-beacon';

/** Takes hosts' commands on the socket that also holds the mission's lock. */
export function serveCommands(beacon: Beacon, obey: (command: OwnerCommand) => Promise<Outcome>): void {
  serveBeacon(beacon, (sent) => {
    const command = OwnerCommand.safeParse(sent);
    if (command.success) return obey(command.data);
    return { refusal: 'The running Longhaul does not know this command. Pause and resume the mission.' };
  });
}
