import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { AGENT_FOLDER } from '../../../core/agent-folder';
import type { Repository } from '../../../platform/workspace/repository';
import type { MissionFollower } from '../../../hosts/vscode/mission/follower';
import { decodeText, MAX_FILE_BYTES } from '../../../lib/decode-text';
import { messageOf } from '../../../lib/user-error';
import type { RouterView } from '../client/router-view';
import type { RouterEvent } from '../schema/events';

const DAMAGED_MS = 10_000;

/** The router of one open folder. */
export interface FolderRouter {
  view: RouterView;
  /** When the router last started, so that warnings from earlier runs can be hidden. */
  startedAt: string;
}

/** Watches the routers of the open folders. For a folder without one, a refresh costs one `stat`. */
export class Routers implements vscode.Disposable {
  all: FolderRouter[] = [];
  /** Why a router's journal cannot be read. */
  damage: string | undefined;
  private readonly looked = new vscode.EventEmitter<{ view: RouterView; event: RouterEvent }[]>();
  /** Fires after every refresh, with the new events. */
  readonly onDidPoll = this.looked.event;
  private readonly subscription: vscode.Disposable;
  private readonly configured = new Map<string, { stamp: string; isOn: boolean }>();
  private turn: Promise<void> = Promise.resolve();
  private restUntil = 0;
  private showing: Promise<void> | undefined;

  /** `show` is called once, when a router is first found and before listeners are told of it. */
  constructor(
    private readonly follower: MissionFollower,
    private readonly show: () => Promise<void>,
  ) {
    this.subscription = follower.onDidPoll(() => Date.now() >= this.restUntil && void this.refresh());
  }

  refresh(): Promise<void> {
    this.restUntil = Infinity;
    return (this.turn = this.turn.then(() => this.look()));
  }

  /** Only looks for the `triggers` key, since the extension has no YAML parser. The router validates the rest. */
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
    const newEvents: { view: RouterView; event: RouterEvent }[] = [];
    const all: FolderRouter[] = [];
    let damage: string | undefined;
    for (const repository of await this.follower.repositories.list()) {
      const known = this.all.find(({ view }) => view.repository.root === repository.root);
      const isShared = all.some(({ view }) => view.repository.commonDir === repository.commonDir);
      // A router that still runs after its settings were removed stays listed, so that it can be stopped.
      if (isShared || !(known?.view.pid || this.isConfigured(repository))) continue;
      await (this.showing ??= this.show());
      const { RouterView } = await import('../client/router-view');
      try {
        const view = known?.view ?? (await RouterView.open(repository));
        const events = known ? await view.refresh() : view.history;
        const started = events.findLast(({ type }) => type === 'router_started');
        all.push({ view, startedAt: started?.at ?? known?.startedAt ?? '' });
        if (known) newEvents.push(...events.map((event) => ({ view, event })));
      } catch (error) {
        // If a known journal was removed or recreated, the next refresh reads it again from the start.
        if (!known) damage = messageOf(error);
      }
    }
    [this.all, this.damage, this.restUntil] = [all, damage, damage ? Date.now() + DAMAGED_MS : 0];
    this.looked.fire(newEvents);
  }
}
