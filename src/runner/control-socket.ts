import { createMessageConnection, SocketMessageReader, SocketMessageWriter } from 'vscode-jsonrpc/node';
import { COMMAND_METHOD, OwnerCommand } from '../domain/owner-command';
import { messageOf } from '../domain/refusal';
import type { Beacon } from '../store/lock';

/** Takes hosts' commands on the socket that also holds the mission's lock. */
export function serveCommands(beacon: Beacon, obey: (command: OwnerCommand) => Promise<void>): void {
  beacon.serve((socket) => {
    const connection = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));
    connection.onRequest(COMMAND_METHOD, async (sent: unknown): Promise<string | null> => {
      const command = OwnerCommand.safeParse(sent);
      if (!command.success) return 'The running Longhaul does not know this command. Pause and resume the mission.';
      return obey(command.data).then(() => null, messageOf);
    });
    connection.onClose(() => connection.dispose());
    connection.listen();
  });
}
