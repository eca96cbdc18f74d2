import { createMessageConnection, SocketMessageReader, SocketMessageWriter } from 'vscode-jsonrpc/node';
import { COMMAND_METHOD, type CommandReply } from '../../core/owner-command';
import { messageOf } from '../../lib/user-error';
import type { LockSocket } from './lock';

export interface Sender {
  /** Identifies the command, and stays the same when it is resent. */
  commandId?: string;
  /** Whether the sender has stopped waiting for the reply. */
  hasLeft?: () => boolean;
}

/** Serves commands on the socket that holds a lock. A command without that lock's token is refused. */
export function serveLockSocket(
  lockSocket: LockSocket,
  answer: (sent: unknown, sender: Sender) => CommandReply | Promise<CommandReply>,
): void {
  lockSocket.serve((socket) => {
    const connection = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));
    connection.onRequest(COMMAND_METHOD, async (token: unknown, sent: unknown, id: unknown): Promise<CommandReply> => {
      if (token !== lockSocket.token) return { refusal: "The command lacks this runner's token." };
      try {
        const commandId = typeof id === 'string' ? id : undefined;
        return await answer(sent, { commandId, hasLeft: () => !socket.readable });
      } catch (error) {
        return { refusal: messageOf(error) };
      }
    });
    connection.onClose(() => connection.dispose());
    connection.listen();
  });
}
