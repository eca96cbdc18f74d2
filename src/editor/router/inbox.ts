import * as vscode from 'vscode';
import { showFailure } from '../commands/register';
import type { Longhaul } from '../longhaul';
import { ChannelSecrets } from './channel-secrets';
import { ROUTER_COMMAND } from './command-ids';
import { InboxView } from './inbox-view';
import { type Office, ROUTER_HANDLERS } from './router-commands';
import { Routers } from './routers';

/** The router in the editor: the Inbox view and its commands. */
export function openInbox(longhaul: Longhaul, storage: vscode.SecretStorage, cli: Office['cli']): vscode.Disposable {
  const routers = new Routers(longhaul.follower);
  const office: Office = { ...longhaul, routers, secrets: new ChannelSecrets(storage), cli };
  const names = Object.keys(ROUTER_COMMAND) as (keyof typeof ROUTER_COMMAND)[];
  return vscode.Disposable.from(
    routers,
    routers.onDidLook(() => routers.all.some(({ view }) => view.pid) && longhaul.models.serveIfWanted()),
    new InboxView(longhaul, routers),
    ...names.map((name) =>
      vscode.commands.registerCommand(ROUTER_COMMAND[name], (row: unknown) =>
        ROUTER_HANDLERS[name](office, row).catch(showFailure),
      ),
    ),
  );
}
