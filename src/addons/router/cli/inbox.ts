import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ownersRepository, repositoryHere } from '../../../hosts/cli/environment';
import { clockTime, EXIT, paint, print, printJson, printPainted, tell } from '../../../hosts/cli/output';
import type { Json } from '../../../hosts/cli/program';
import { UserError } from '../../../lib/user-error';
import { RouterView } from '../client/router-view';
import { postToInbox } from '../run/inbox';
import { InboxMessage } from '../schema/command';
import { type Router, sourceOfThread } from '../schema/state';

const SHOWN = 30;

interface InboxFlags extends Json {
  to?: string;
  follow?: boolean;
}

interface InboxLine {
  id: string;
  at: string;
  thread: string;
  from: 'owner' | 'longhaul';
  text: string;
  task?: string;
}

/** Writes to the Inbox, or with no text shows it. */
export async function inbox(text: string | undefined, flags: InboxFlags): Promise<number> {
  if (text === undefined && flags.to !== undefined)
    throw new UserError('--to needs a message: longhaul inbox --to T3 "text"');
  const id = text === undefined ? undefined : await post({ key: randomUUID(), text, to: flags.to });
  const view = await RouterView.open(await repositoryHere());
  const written = view.router.triggers.get(id ?? '');
  if (written && !flags.follow) {
    const wait = view.pid === null ? 'It waits for "longhaul serve".' : '"longhaul inbox" shows the reply.';
    if (flags.json) printJson({ id, thread: written.thread, routerPid: view.pid });
    else print(`Stored as ${id}. ${wait}`);
  } else if (flags.follow) await follow(view, written?.thread, flags);
  else if (flags.json) printJson(linesOf(view.router));
  else {
    const lines = linesOf(view.router);
    if (lines.length === 0) print('The Inbox is empty. Write to it with: longhaul inbox "your request"');
    lines.slice(-SHOWN).forEach(printLine);
    const wait = waitIn(view.router);
    if (wait) tell(wait);
  }
  return EXIT.success;
}

/** The hidden `inbox-store` command, with which the editor stores a message when no router is running. */
export async function inboxFromInput(): Promise<number> {
  printJson({ id: await post(InboxMessage.parse(await json(process.stdin))) });
  return EXIT.success;
}

/** Inbox messages carry the owner's authority, so `ownersRepository` refuses a call from an agent. */
async function post(message: InboxMessage): Promise<string> {
  const repository = await ownersRepository();
  return postToInbox(repository, message, tell);
}

async function follow(view: RouterView, thread: string | undefined, { json }: Json): Promise<void> {
  const lines = (): InboxLine[] => linesOf(view.router).filter((line) => !thread || line.thread === thread);
  const shown = new Set(
    lines()
      .slice(0, -SHOWN)
      .map(({ id }) => id),
  );
  let told: string | undefined;
  for (;;) {
    for (const line of lines().filter(({ id }) => !shown.has(id))) {
      shown.add(line.id);
      (json ? printJson : printLine)(line);
    }
    const wait = waitIn(view.router);
    if (wait && wait !== told) tell(wait);
    told = wait;
    if (view.pid === null) return tell('No router serves this repository. "longhaul serve" starts one.');
    await sleep(250);
    await view.refresh();
  }
}

function waitIn({ routing: { backoff }, open }: Router): string | undefined {
  return backoff && open.size > 0 ? `Events wait for the light model. ${backoff.reason}` : undefined;
}

function linesOf({ threads }: Router): InboxLine[] {
  return [...threads.values()]
    .filter(({ id }) => sourceOfThread(id) === 'inbox')
    .flatMap(({ triggers, replies }): InboxLine[] => [
      ...triggers.map(({ id, at, thread, text }) => ({ id, at, thread, from: 'owner', text }) as const),
      ...replies.map(({ id, at, thread, text, task }) => ({ id, at, thread, from: 'longhaul', text, task }) as const),
    ])
    .sort((a, b) => a.at.localeCompare(b.at));
}

function printLine({ at, thread, from, text }: InboxLine): void {
  const time = clockTime(at);
  const who = from === 'owner' ? 'You' : 'Longhaul';
  printPainted(
    `${paint('dim', `${time} ${thread.slice('inbox:'.length).padEnd(4)}`)} ${paint('bold', who.padEnd(8))} ${paint('plain', text)}`,
  );
}
