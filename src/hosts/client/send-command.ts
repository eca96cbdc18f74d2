import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { createMessageConnection, SocketMessageReader, SocketMessageWriter } from 'vscode-jsonrpc/node';
import type { RouterCommand } from '../../addons/router/schema/command';
import type { OwnerCommand } from '../../app/commands';
import { COMMAND_METHOD, CommandReply, type Outcome } from '../../core/owner-command';
import { UserError } from '../../lib/user-error';
import type { MissionStore } from '../../platform/store/layout';
import { liveHolder } from '../../platform/store/lock-holder';

const REPLY_TIMEOUT_MS = 30_000;
/** These commands have no timeout, because they run the owner's hooks or wait for a git remote. */
const UNTIMED_COMMANDS: string[] = ['commit', 'switch', 'merge', 'push', 'discard'];

/**
 * Sends a command to the mission's runner. Returns undefined if no runner is alive, or if it exits before replying. It
 * may still have acted on the command, so a retry must use the same `commandId`.
 */
export async function sendCommand(
  store: MissionStore,
  command: OwnerCommand,
  commandId?: string,
): Promise<Outcome | undefined> {
  return askHolder(store.lock, command, commandId);
}

/** Like `sendCommand`, for any lock whose holder accepts commands, such as the router's. */
export async function askHolder(
  lock: string,
  command: OwnerCommand | RouterCommand,
  commandId?: string,
): Promise<Outcome | undefined> {
  const holder = await liveHolder(lock);
  if (holder?.kind !== 'runner') return undefined;
  const socket = connect(holder.socket);
  const connection = createMessageConnection(new SocketMessageReader(socket), new SocketMessageWriter(socket));
  const timeoutError = new UserError(
    `The runner (process ${holder.pid}) does not answer. It may be suspended. The command is dropped, unless it had begun.`,
  );
  socket.setTimeout(UNTIMED_COMMANDS.includes(command.type) ? 0 : REPLY_TIMEOUT_MS, () => socket.destroy(timeoutError));
  try {
    await once(socket, 'connect');
    connection.listen();
    // A reply sent just before the runner exited may not have been dispatched yet when the socket closes.
    const closed = once(socket, 'close').then(() => sleep(50, undefined));
    const answer = await Promise.race([
      connection.sendRequest(COMMAND_METHOD, holder.token, command, commandId),
      closed,
    ]);
    const reply = CommandReply.optional().parse(answer);
    if (reply && 'refusal' in reply) throw new UserError(reply.refusal);
    return reply;
  } catch (error) {
    if (error instanceof UserError) throw error;
    return undefined;
  } finally {
    connection.dispose();
    socket.destroy();
  }
}
