import { setTimeout as sleep } from 'node:timers/promises';
import type { Repository } from '../../../platform/workspace/repository';
import { oneLine } from '../../../lib/text';
import { UserError } from '../../../lib/user-error';
import { storeFolder } from '../../../platform/store/layout';
import { LockSocket } from '../../../platform/store/lock';
import { askRouter } from '../client/router-process';
import { routerStore } from '../client/router-reader';
import { inboxTrigger } from '../model/inbox';
import type { InboxMessage } from '../schema/command';
import type { NewRouterEvent } from '../schema/events';
import type { Router } from '../schema/state';
import type { Trigger } from '../schema/trigger';
import { readConfiguration } from './configuration';
import { RouterJournal } from './router-journal';

const MAX_TEXT = 100_000;
const MAX_LINE = 2000;

/** Stores a trigger unless its key is already known, and returns its id. */
export function storeTrigger(router: Router, trigger: Trigger, record: (event: NewRouterEvent) => void): string {
  const { key, text } = trigger;
  const [title, url] = [trigger.title, trigger.url].map((line) => line && oneLine(line, MAX_LINE));
  const kept = text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}\n[The rest was too long to keep.]` : text;
  if (!router.keys.has(key)) record({ type: 'trigger_taken', trigger: { ...trigger, title, url, text: kept } });
  return router.keys.get(key) ?? '';
}

/** Sends the message to the router or, if none is running, stores it for the next one. Returns its trigger id. */
export async function postToInbox(
  repository: Repository,
  message: InboxMessage,
  notice: (text: string) => void,
): Promise<string> {
  const store = routerStore(repository.commonDir);
  for (let tries = 0; tries < 400; tries++) {
    const id = await askRouter(repository, { type: 'write', ...message });
    if (id) return id;
    readConfiguration(repository);
    const lockSocket = await LockSocket.open(storeFolder(repository.commonDir));
    let journal: RouterJournal | undefined;
    try {
      if (!(await lockSocket.claim(store.lock, { kind: 'command', mission: '' }))) {
        const open = (journal = new RouterJournal(store, notice));
        return storeTrigger(open.router, inboxTrigger(open.router, message), (event) => open.append(event, Date.now()));
      }
    } finally {
      journal?.close();
      lockSocket.close();
    }
    await sleep(25);
  }
  throw new UserError(`Another longhaul process holds ${store.folder}, and does not answer. Try again.`);
}
