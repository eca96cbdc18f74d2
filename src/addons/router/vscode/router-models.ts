import * as vscode from 'vscode';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { showMessage } from '../../../hosts/vscode/ui/messages';
import { messageOf } from '../../../lib/user-error';
import { askRouter } from '../client/router-process';

/** Sends the current models and keys to each running router of the open folders. Returns true if any accepted them. */
export async function updateRouterModels({ routers, models }: Longhaul): Promise<boolean> {
  await routers.refresh();
  let isTaken = false;
  for (const { view } of routers.all.filter(({ view }) => view.pid !== null)) {
    try {
      const answer = await askRouter(view.repository, { type: 'use_models', settings: await models.settings() });
      isTaken ||= answer !== undefined;
    } catch (error) {
      const text = vscode.l10n.t(
        'The router keeps its old models until it is stopped and started. {0}',
        messageOf(error),
      );
      showMessage('warning', text);
    }
  }
  return isTaken;
}
