import * as vscode from 'vscode';
import type { Longhaul } from '../../../hosts/vscode/longhaul';
import { plain } from '../../../hosts/vscode/ui/plain-text';
import { RowTree } from '../../../hosts/vscode/views/row-tree';
import { notifyOfInbox } from './inbox-notifications';
import { inboxRows, type Listings, taskNeedsOwner } from './inbox-rows';

const MIN_REST_MS = 2000;
const REST_FACTOR = 5;

/** The Inbox view: each thread with its events, decisions and replies. It is shown only if a router is configured. */
export class InboxView implements vscode.Disposable {
  readonly tree = new RowTree('longhaul.inbox');
  private readonly subscription: vscode.Disposable;
  private listings: Listings = new Map();
  private keys: Record<string, boolean> = {};
  private drawn = '';
  private restUntil = 0;

  constructor(private readonly longhaul: Longhaul) {
    const { routers, models } = longhaul;
    this.subscription = routers.onDidPoll((newEvents) => {
      if (routers.all.some(({ view }) => view.pid)) models.serveIfWanted();
      for (const { view, event } of newEvents) notifyOfInbox(view, event, longhaul.follower.view?.store.id);
      this.draw(newEvents.length > 0);
      void this.readMissions(newEvents.some(({ event }) => event.type === 'task_reported'));
    });
  }

  dispose(): void {
    vscode.Disposable.from(this.subscription, this.tree).dispose();
  }

  /** Rebuilds the rows only if something has changed, since a router may have many thousands of threads. */
  private draw(hasNewEvents: boolean): void {
    const { all, damage } = this.longhaul.routers;
    const statuses = [...this.listings.values()].map((each) =>
      'error' in each ? '' : [each.status, each.interrupted, each.readyToResume],
    );
    const stamp = JSON.stringify([all.map(({ view }) => [view.repository.root, view.pid]), damage, statuses]);
    if (!hasNewEvents && stamp === this.drawn) return;
    this.drawn = stamp;
    const running = all.filter(({ view }) => view.pid !== null);
    this.setKeys({
      'longhaul.hasRouter': all.length > 0 || damage !== undefined,
      'longhaul.routerRuns': running.length > 0,
    });
    const tasks = all.flatMap(({ view }) => [...view.router.tasks.values()]);
    const waiting = tasks.filter((task) => taskNeedsOwner(task, this.listings)).length;
    const port = running[0]?.view.router.address?.split(':').at(-1);
    const serving = port ? vscode.l10n.t('Serving, port {0}', port) : vscode.l10n.t('Serving');
    const state = running.length > 0 ? serving : vscode.l10n.t('Off');
    this.tree.show(inboxRows(all, this.listings));
    this.tree.setHeader({
      message: damage && plain(damage),
      description: waiting > 0 ? vscode.l10n.t('{0} waiting for you · {1}', waiting, state) : state,
    });
  }

  private setKeys(keys: Record<string, boolean>): void {
    for (const [name, value] of Object.entries(keys)) {
      if (value !== (this.keys[name] ?? false)) void vscode.commands.executeCommand('setContext', name, value);
    }
    this.keys = keys;
  }

  private async readMissions(isUrgent: boolean): Promise<void> {
    const start = Date.now();
    const hasTasks = this.longhaul.routers.all.some(({ view }) => view.router.tasks.size > 0);
    const isDue = isUrgent || (this.tree.view.visible && start >= this.restUntil);
    if (!hasTasks || !isDue) return;
    this.restUntil = Infinity;
    // The Missions view reports any error in listing missions.
    const entries = await this.longhaul.missions.read().catch(() => []);
    this.listings = new Map(entries.map(({ listed }) => [listed.id, listed]));
    this.restUntil = Date.now() + Math.max(MIN_REST_MS, (Date.now() - start) * REST_FACTOR);
    this.draw(false);
  }
}
