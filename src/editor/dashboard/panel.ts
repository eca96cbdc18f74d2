import * as vscode from 'vscode';
import type { Event } from '../../domain/events';
import type { Delivery } from '../../formats/dashboard/board';
import { Request } from '../../formats/dashboard/request';
import { COMMAND } from '../actions';
import type { MissionChange } from '../follower';
import { pageOf } from './page';
import { type Services, Showing } from './showing';

const VIEW_TYPE = 'longhaul.dashboard';

/** The one dashboard. It shows the mission that is followed, and works nothing out until it is in sight. */
export class Dashboard implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  /** Whether the panel's page has loaded, and so can be told things. */
  private isReady = false;
  private showing: Showing | undefined;
  /** Undefined until the follower's first look. */
  private events: Event[] | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly extension: vscode.Uri,
  ) {
    this.subscriptions = vscode.Disposable.from(
      services.follower.onDidChange((change) => this.take(change)),
      services.follower.onDidLook(() => this.update()),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel) => Promise.resolve(this.adopt(panel)),
      }),
    );
  }

  open(): void {
    if (this.panel) return this.panel.reveal();
    // A click in it opens a diff in front of it, and the way back should find it as it was left.
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    const title = vscode.l10n.t('Longhaul Dashboard');
    this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, title, vscode.ViewColumn.Active, options));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    // A restored tab is handed over only when it comes to the front, by when another may have been opened.
    this.panel?.dispose();
    this.panel = panel;
    const folder = vscode.Uri.joinPath(this.extension, 'dist', 'dashboard');
    panel.iconPath = vscode.Uri.joinPath(this.extension, 'media', 'icon.png');
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    panel.webview.onDidReceiveMessage((message) => this.receive(message).catch(console.error));
    panel.onDidChangeViewState(() => this.update());
    panel.onDidDispose(() => {
      this.panel = this.showing = undefined;
      this.isReady = false;
    });
    panel.webview.html = pageOf(panel.webview, folder);
  }

  private take({ isSwitch, events }: MissionChange): void {
    if (isSwitch) {
      this.events = [...events];
      this.showing = undefined;
    } else for (const event of events) this.events?.push(event);
  }

  private update(): void {
    const { panel, events, services } = this;
    if (!panel?.visible || !this.isReady || !events) return;
    const post = (delivery: Delivery): void => void this.panel?.webview.postMessage(delivery);
    const { view, damage } = services.follower;
    if (!view) return post({ type: 'nothing', problem: damage?.message });
    (this.showing ??= new Showing(services, view, events, post)).update();
  }

  private async receive(message: unknown): Promise<void> {
    const request = Request.parse(message);
    if (request.type === 'ready') [this.isReady, this.showing] = [true, undefined];
    else if (request.type === 'start') await vscode.commands.executeCommand(COMMAND.startMission);
    else await this.showing?.obey(request);
    this.update();
  }
}
