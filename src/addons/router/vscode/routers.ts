import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import type { Repository } from '../../../hosts/client/mission-view';
import type { MissionFollower } from '../../../hosts/vscode/follower';
import { decodeText, MAX_FILE_BYTES } from '../../../lib/decode-text';
import { messageOf } from '../../../lib/user-error';
import type { RouterView } from '../client/router-view';
import type { RouterEvent } from '../schema/events';

const DAMAGED_MS = 10_000;

/** The router of one open folder. */
export interface FolderRouter {
  view: RouterView;
  /** When the latest router began, so that the warnings of earlier ones can be left out. */
  startedAt: string;
}

/** Follows the routers of the open folders. Where there is none, a look costs one `stat`. */
export class Routers implements vscode.Disposable {
  all: FolderRouter[] = [];
  /** Why a router's record cannot be read. */
  damage: string | undefined;
  private readonly looked = new vscode.EventEmitter<{ view: RouterView; event: RouterEvent }[]>();
  /** Fires after every look, with the events since the last. */
  readonly onDidLook = this.looked.event;
  private readonly subscription: vscode.Disposable;
  private readonly configured = new Map<string, { stamp: string; isOn: boolean }>();
  private turn: Promise<void> = Promise.resolve();
  private restUntil = 0;
  private showing: Promise<void> | undefined;

  /** `show` is called once, before the first look that has found a router is told of. */
  constructor(
    private readonly follower: MissionFollower,
    private readonly show: () => Promise<void>,
  ) {
    this.subscription = follower.onDidLook(() => Date.now() >= this.restUntil && void this.refresh());
  }

  refresh(): Promise<void> {
    this.restUntil = Infinity;
    return (this.turn = this.turn.then(() => this.look()));
  }

  /** Goes by the key alone, since the extension has no YAML parser. The router names any fault when it starts. */
  isConfigured({ root }: Repository): boolean {
    const path = join(root, AGENT_FOLDER.config);
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return false;
      const stamp = `${stats.mtimeMs} ${stats.size}`;
      if (this.configured.get(root)?.stamp !== stamp) {
        const isOn = /^[ \t{]*["']?triggers["']? *:/im.test(decodeText(readFileSync(path)));
        this.configured.set(root, { stamp, isOn });
      }
      return this.configured.get(root)?.isOn === true;
    } catch {
      return false;
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.subscription, this.looked).dispose();
  }

  private async look(): Promise<void> {
    const news: { view: RouterView; event: RouterEvent }[] = [];
    const all: FolderRouter[] = [];
    let damage: string | undefined;
    for (const repository of await this.follower.repositories.list()) {
      const known = this.all.find(({ view }) => view.repository.root === repository.root);
      const isShared = all.some(({ view }) => view.repository.commonDir === repository.commonDir);
      // One that still runs after its settings were removed stays in sight, so that it can be stopped.
      if (isShared || !(known?.view.pid || this.isConfigured(repository))) continue;
      await (this.showing ??= this.show());
      const { RouterView } = await import('../client/router-view');
      try {
        const view = known?.view ?? (await RouterView.open(repository));
        const events = known ? await view.refresh() : view.history;
        const started = events.findLast(({ type }) => type === 'router_started');
        all.push({ view, startedAt: started?.at ?? known?.startedAt ?? '' });
        if (known) news.push(...events.map((event) => ({ view, event })));
      } catch (error) {
        // A record that was removed or begun anew reads well from its start, at the next look.
        if (!known) damage = messageOf(error);
      }
    }
    [this.all, this.damage, this.restUntil] = [all, damage, damage ? Date.now() + DAMAGED_MS : 0];
    this.looked.fire(news);
  }
}
