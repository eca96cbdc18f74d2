import * as vscode from 'vscode';
import { COMMAND } from '../../../core/editor-command-ids';
import type { HostMessage } from '../../../reports/dashboard/state';
import type { MissionView } from '../../client/mission-view';
import { pageOf } from './page';
import type { DashboardServices, PageSession } from './page-session';

const VIEW_TYPE = 'longhaul.dashboard';

/** Owns the dashboard's webview panel, which shows the followed mission. Does no work while the panel is hidden. */
export class Dashboard implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  /** Set once the panel's page has loaded and can receive messages. */
  private createSession: ((view: MissionView) => PageSession) | undefined;
  private session: PageSession | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly services: DashboardServices,
    private readonly extension: vscode.Uri,
  ) {
    this.subscriptions = vscode.Disposable.from(
      services.follower.onDidChange(({ isSwitch }) => isSwitch && (this.session = undefined)),
      services.follower.onDidPoll(() => this.update()),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel) => Promise.resolve(this.adopt(panel)),
      }),
    );
  }

  open(): void {
    if (this.panel) return this.panel.reveal();
    // Clicks in the dashboard open diffs over it, and the page should keep its state until the owner returns.
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    const title = vscode.l10n.t('Longhaul Dashboard');
    this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, title, vscode.ViewColumn.Active, options));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    // VS Code restores a tab only when it becomes visible, and another dashboard may have been opened by then.
    this.panel?.dispose();
    this.panel = panel;
    const folder = vscode.Uri.joinPath(this.extension, 'dist', 'dashboard');
    panel.iconPath = vscode.Uri.joinPath(this.extension, 'media', 'icon.png');
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    panel.webview.onDidReceiveMessage((message) => this.receive(panel, message).catch(console.error));
    panel.onDidChangeViewState(() => this.update());
    panel.onDidDispose(() => {
      this.panel = this.session = this.createSession = undefined;
    });
    panel.webview.html = pageOf(panel.webview, folder);
  }

  private update(): void {
    const { view, damage, hasPolled } = this.services.follower;
    if (!this.panel?.visible || !this.createSession || !hasPolled) return;
    if (!view) return this.post({ type: 'nothing', problem: damage?.message });
    const isBehind = (this.session ??= this.createSession(view)).update();
    if (isBehind) setImmediate(() => this.update());
  }

  private post(message: HostMessage): void {
    void this.panel?.webview.postMessage(message);
  }

  private async receive(panel: vscode.WebviewPanel, message: unknown): Promise<void> {
    const [{ Request }, { PageSession }] = await Promise.all([
      import('../../../reports/dashboard/request'),
      import('./page-session'),
    ]);
    const request = Request.parse(message);
    if (panel !== this.panel) return;
    if (request.type === 'ready') {
      this.createSession = (view) => new PageSession(this.services, view, (message) => this.post(message));
      this.session = undefined;
    } else if (request.type === 'start') await vscode.commands.executeCommand(COMMAND.startMission);
    else await this.session?.handleCommand(request);
    this.update();
  }
}
