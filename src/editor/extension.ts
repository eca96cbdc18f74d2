import * as vscode from 'vscode';
import { registerCommands } from './commands/register';
import { setContextKeys } from './context-keys';
import { MissionControl } from './control';
import { DetailDocuments } from './detail-documents';
import { Drafts } from './drafts';
import { MissionFollower } from './follower';
import type { Longhaul } from './longhaul';
import { ModelStore } from './model-store';
import { notifyOwner } from './notifications';
import { reportSaves } from './saves';
import { StatusBar } from './status-bar';
import type { Row } from './views/row';
import { Sidebar } from './views/sidebar';

/** What the window shows, for the tests that run inside the extension host. */
export interface Screen {
  shown(): Record<'progress' | 'events' | 'pitfalls', Row[]> & { message?: string; statusBar?: string };
}

export function activate(context: vscode.ExtensionContext): Screen {
  const follower = new MissionFollower(context.workspaceState);
  const models = new ModelStore(context.secrets);
  const control = new MissionControl(context, follower, models);
  const longhaul: Longhaul = { follower, control, models, drafts: new Drafts(context.workspaceState) };
  const sidebar = new Sidebar(follower);
  const statusBar = new StatusBar(follower);
  context.subscriptions.push(
    follower,
    sidebar,
    statusBar,
    new DetailDocuments(follower),
    registerCommands(longhaul),
    setContextKeys(follower),
    notifyOwner(follower, context.workspaceState),
    reportSaves(longhaul),
  );
  void follower.refresh();
  return { shown: () => ({ ...sidebar.shown(), statusBar: statusBar.text }) };
}
