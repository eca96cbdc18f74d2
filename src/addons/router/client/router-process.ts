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

/** Starts a router that outlives this process. Keys and secrets reach it on standard input. */
export async function startRouter(cli: Cli, request: ServeRequest): Promise<{ notices: string[]; pid?: number }> {
  return startDetached(cli, ['serve-detached'], request);
}

/** Says whether there was one to stop. Its missions go on. */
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
 * Gives the trigger's id. With no router alive, a CLI process stores the message for the next. `to` is a thread of the
 * Inbox, or a trigger or task that has one.
 */
export async function writeToInbox(cli: Cli, repository: Repository, text: string, to?: string): Promise<string> {
  const message = { key: randomUUID(), text, to };
  const id = await askRouter(repository, { type: 'write', ...message });
  if (id) return id;
  const printed = await callCli(cli, ['inbox-store'], { input: JSON.stringify(message) });
  return z.object({ id: z.string() }).parse(JSON.parse(printed)).id;
}

/** Undefined when no router is alive. */
export async function askRouter(repository: Repository, command: RouterCommand): Promise<string | undefined> {
  return (await askHolder(routerStore(repository.commonDir).lock, command))?.text;
}
