import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { callCli, type Cli, startDetached } from '../../../hosts/client/cli-process';
import { askHolder } from '../../../hosts/client/send-command';
import { UserError } from '../../../lib/user-error';
import { runnerPid } from '../../../platform/store/lock-holder';
import type { Repository } from '../../../platform/workspace/repository';
import type { RouterCommand, ServeRequest } from '../schema/command';
import { routerStore } from './router-reader';

const STOP_MS = 30_000;

/** Starts a router that outlives this process. Keys and secrets are passed on standard input. */
export async function startRouter(cli: Cli, request: ServeRequest): Promise<{ notices: string[]; pid?: number }> {
  return startDetached(cli, ['serve-detached'], request);
}

/** Stops the router, and returns whether one was running. Its missions keep running. */
export async function stopRouter(repository: Repository): Promise<boolean> {
  const { lock } = routerStore(repository.commonDir);
  const pid = await runnerPid(lock);
  if (pid === null) return false;
  await askRouter(repository, { type: 'stop' });
  const deadline = Date.now() + STOP_MS;
  while ((await runnerPid(lock)) === pid) {
    if (Date.now() > deadline) throw new UserError(`The router (process ${pid}) has not stopped yet.`);
    await sleep(50);
  }
  return true;
}

/**
 * Writes a message to the Inbox and returns its trigger id. If no router is running, a CLI process stores the message
 * for the next one. `to` names an Inbox thread, or a trigger or task in one.
 */
export async function writeToInbox(cli: Cli, repository: Repository, text: string, to?: string): Promise<string> {
  const message = { key: randomUUID(), text, to };
  const id = await askRouter(repository, { type: 'write', ...message });
  if (id) return id;
  const printed = await callCli(cli, ['inbox-store'], { input: JSON.stringify(message) });
  return z.object({ id: z.string() }).parse(JSON.parse(printed)).id;
}

/** Sends a command to the router and returns its reply, or undefined if no router is running. */
export async function askRouter(repository: Repository, command: RouterCommand): Promise<string | undefined> {
  return (await askHolder(routerStore(repository.commonDir).lock, command))?.text;
}
