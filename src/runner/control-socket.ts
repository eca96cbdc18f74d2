import { createMessageConnection, SocketMessageReader, SocketMessageWriter } from 'vscode-jsonrpc/node';
import { COMMAND_METHOD, type CommandReply, type Outcome, OwnerCommand } from '../domain/owner-command';
import { messageOf } from '../domain/refusal';
import type { Beacon } from '../store/lock';

/** Takes hosts' commands on the socket that also holds the mission's lock. */
export function serveCommands(beacon: Beacon, obey: (command: OwnerCommand) => Promise<Outcome>): void {
  beacon.serve((socket) => {
    const connection = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));
    connection.onRequest(COMMAND_METHOD, async (token: unknown, sent: unknown): Promise<CommandReply> => {
      if (token !== beacon.token) return { refusal: "The command lacks this runner's token." };
      const command = OwnerCommand.safeParse(sent);
      if (!command.success) {
        return { refusal: 'The running Longhaul does not know this command. Pause and resume the mission.' };
      }
      return obey(command.data).catch((error: unknown) => ({ refusal: messageOf(error) }));
    });
    connection.onClose(() => connection.dispose());
    connection.listen();
  });
}
